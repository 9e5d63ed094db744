import { CircleAlert, Info, LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { common } from "../i18n/common";

export function Spinner() {
  return (
    <div class="loading" role="status" aria-label={common.loading}>
      <LoaderCircle size={22} class="spinner" />
    </div>
  );
}

export function EmptyState(props: { icon: LucideIcon; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty-state">
      <span class="empty-state-icon">
        <props.icon size={24} />
      </span>
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

const NOTICE_ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };

export function Notice({ kind = "info", children }: { kind?: keyof typeof NOTICE_ICONS; children: ComponentChildren }) {
  const Icon = NOTICE_ICONS[kind];
  return (
    <div class={`notice ${kind}`} role={kind === "error" ? "alert" : undefined}>
      <Icon size={16} />
      <div class="grow">{children}</div>
    </div>
  );
}
