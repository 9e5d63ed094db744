import { Copy } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { common } from "../i18n/common";
import { errorText } from "../i18n/errors";
import { copyText } from "../lib/clipboard";
import { Button, IconButton, Notice, Spinner, toast, toastError } from "../ui";

export function Section(props: {
  title: string;
  intro?: string;
  action?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="stack settings-section">
      <header>
        <div class="grow">
          <h2>{props.title}</h2>
          {props.intro && <p class="muted">{props.intro}</p>}
        </div>
        {props.action}
      </header>
      {props.children}
    </section>
  );
}

export function Failure({ error }: { error: unknown }) {
  return error ? <Notice kind="error">{errorText(error)}</Notice> : null;
}

/** Stands in for data that has not come. */
export function Pending({ error, reload }: { error: unknown; reload: () => void }) {
  if (!error) return <Spinner />;
  return (
    <Notice kind="error">
      <div class="row">
        <span class="grow">{errorText(error)}</span>
        <Button small onClick={reload}>
          {common.retry}
        </Button>
      </div>
    </Notice>
  );
}

export function Copyable({ label, text, autofocus }: { label: string; text: string; autofocus?: boolean }) {
  return (
    <div class="copyable" role="group" aria-label={label}>
      <code>{text}</code>
      <IconButton
        autofocus={autofocus}
        icon={Copy}
        label={common.copy}
        onClick={() => copyText(text).then(() => toast(common.copied), toastError)}
      />
    </div>
  );
}
