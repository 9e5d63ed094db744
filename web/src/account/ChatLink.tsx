import { useState } from "preact/hooks";
import { api } from "../api/client";
import { formatTime } from "../i18n/dates";
import { Button, useAction } from "../ui";
import { Copyable, Failure, Section } from "./parts";
import { t } from "./strings";

interface LinkCode {
  code: string;
  expires_at: string;
}

export function ChatLink() {
  const [link, setLink] = useState<LinkCode>();
  const create = useAction(async () => setLink(await api.post<LinkCode>("/api/link-code")));
  return (
    <Section title={t.sections.chat} intro={t.chatIntro}>
      <div class="card stack settings-form">
        <p>{t.chatSteps}</p>
        {link && <Copyable label={t.linkCommand} text={`/todo link ${link.code}`} />}
        {link && <p class="field-note">{t.codeExpires(formatTime(link.expires_at))}</p>}
        <Failure error={create.error} />
        <div class="row">
          <Button variant={link ? "plain" : "primary"} busy={create.busy} onClick={() => create.run()}>
            {link ? t.newCode : t.getCode}
          </Button>
        </div>
      </div>
    </Section>
  );
}
