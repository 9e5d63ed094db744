import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";

interface Labels {
  label: string;
  hint?: string;
  error?: string | null;
}

interface Wiring {
  id: string;
  class: string;
  "aria-describedby"?: string;
  "aria-invalid"?: boolean;
}

function Labelled({ label, hint, error, control }: Labels & { control: (wiring: Wiring) => ComponentChildren }) {
  const id = useId();
  const note = error || hint;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {control({
        id,
        class: "input",
        "aria-describedby": note ? `${id}-note` : undefined,
        "aria-invalid": error ? true : undefined,
      })}
      {note && (
        <p id={`${id}-note`} class="field-note" role={error ? "alert" : undefined}>
          {note}
        </p>
      )}
    </div>
  );
}

export function Field({ label, hint, error, ...rest }: Labels & JSX.IntrinsicElements["input"]) {
  return <Labelled {...{ label, hint, error }} control={(wiring) => <input {...wiring} {...rest} />} />;
}

export function SelectField({ label, hint, error, ...rest }: Labels & JSX.IntrinsicElements["select"]) {
  return <Labelled {...{ label, hint, error }} control={(wiring) => <select {...wiring} {...rest} />} />;
}
