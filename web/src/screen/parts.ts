import type { ComponentType } from "preact";
import type { BoardSession, Panel } from "../board/session";
import type { Mode } from "../board/types";
import { EditingLayer } from "../editing/EditingLayer";
import { MapView } from "../map/MapView";
import { OutlineView } from "../outline/OutlineView";

/** What the frame mounts. Anything that a board can open without is wrapped in `lazy`, or imported on use. */
type Part = ComponentType<{ session: BoardSession }>;

export const views: Partial<Record<Mode, Part>> = { map: MapView, outline: OutlineView };

export const layers: Part[] = [EditingLayer];

export const panels: Partial<Record<Panel, Part>> = {};

/** Run while a board is open; each returns the function that stops it. */
export const watchers: ((session: BoardSession) => () => void)[] = [];

export const pages: { myWork?: ComponentType; settings?: ComponentType<{ section: string }> } = {};

export const images: {
  export?: (session: BoardSession, kind: "svg" | "png" | "print", nodeId?: string) => Promise<void>;
} = { export: async (...args) => (await import("../map/image")).exportImage(...args) };
