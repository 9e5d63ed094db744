import { useMemo } from "preact/hooks";
import type { BoardSession } from "../board/session";
import { editorFor } from "../editing/editor";
import { t } from "../editing/strings";
import { Surface } from "../editing/Surface";
import { CommandButton, keepFocus } from "../editing/Toolbar";
import { Button } from "../ui";
import { Dependencies } from "./Dependencies";
import "./map.css";
import { MapScene } from "./scene";

function ZoomBar({ scene }: { scene: MapScene }) {
  return (
    <div class="floating-bar zoom-bar" onMouseDown={keepFocus}>
      <CommandButton editor={scene.editor} id="zoomOut" />
      <Button variant="ghost" class="zoom-level" title={t.actualSize} onClick={() => scene.zoom("actual")}>
        {Math.round(scene.camera.zoom.value * 100)}%
      </Button>
      <CommandButton editor={scene.editor} id="zoomIn" />
      <CommandButton editor={scene.editor} id="fit" />
    </div>
  );
}

export function MapView({ session }: { session: BoardSession }) {
  const scene = useMemo(() => new MapScene(editorFor(session)), [session]);
  return (
    <Surface scene={scene} class="map" decoration={<Dependencies scene={scene} />}>
      <ZoomBar scene={scene} />
    </Surface>
  );
}
