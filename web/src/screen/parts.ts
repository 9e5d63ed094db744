import type { ComponentType } from "preact";
import type { BoardSession, Panel } from "../board/session";
import type { Mode } from "../board/types";
import { ChatPanel } from "../chat/ChatPanel";
import { watchProposals } from "../chat/proposals";
import { EditingLayer } from "../editing/EditingLayer";
import { MapView } from "../map/MapView";
import { DetailsPanel } from "../notes/DetailsPanel";
import { OutlineView } from "../outline/OutlineView";
import { lazy } from "../ui";

/** What the frame mounts. Anything that a board can open without is wrapped in `lazy`, or imported on use. */
type Part = ComponentType<{ session: BoardSession }>;

export const views: Record<Mode, Part> = {
  map: MapView,
  outline: OutlineView,
  kanban: lazy(() => import("../kanban/KanbanView").then((m) => m.KanbanView)),
};

export const layers: Part[] = [EditingLayer];

export const panels: Record<Panel, Part> = {
  // Keys open these two, and what is typed next must land in them, not in the selected node's title.
  details: DetailsPanel,
  chat: ChatPanel,
  history: lazy(() => import("../history/HistoryPanel").then((m) => m.HistoryPanel)),
  sharing: lazy(() => import("../sharing/SharingPanel").then((m) => m.SharingPanel)),
};

/** Run while a board is open; each returns the function that stops it. */
export const watchers: ((session: BoardSession) => () => void)[] = [watchProposals];

export const pages = {
  myWork: lazy(() => import("../mywork/MyWorkPage").then((m) => m.MyWorkPage)),
  settings: lazy(() => import("../account/SettingsPage").then((m) => m.SettingsPage)),
};

export const images: {
  export?: (session: BoardSession, kind: "svg" | "png" | "print", nodeId?: string) => Promise<void>;
} = { export: async (...args) => (await import("../map/image")).exportImage(...args) };
