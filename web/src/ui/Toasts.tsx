import { CircleAlert, X } from "lucide-preact";
import { common } from "../i18n/common";
import { Button, IconButton } from "./Button";
import { dismiss, toasts } from "./toast";

export function Toasts() {
  return (
    <div class="toasts" aria-live="polite">
      {toasts.value.map((shown) => (
        <div key={shown.text} class="toast row" role={shown.kind && "alert"}>
          {shown.kind && <CircleAlert size={16} />}
          <span>{shown.text}</span>
          {shown.action && (
            <Button small onClick={() => (dismiss(shown), shown.action?.run())}>
              {shown.action.label}
            </Button>
          )}
          <IconButton icon={X} label={common.close} onClick={() => dismiss(shown)} />
        </div>
      ))}
    </div>
  );
}
