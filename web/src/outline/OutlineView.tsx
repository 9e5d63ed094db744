import { useMemo } from "preact/hooks";
import type { BoardSession } from "../board/session";
import { editorFor } from "../editing/editor";
import { Surface } from "../editing/Surface";
import "./outline.css";
import { OutlineScene } from "./scene";

export function OutlineView({ session }: { session: BoardSession }) {
  const scene = useMemo(() => new OutlineScene(editorFor(session)), [session]);
  return <Surface scene={scene} class="outline" />;
}
