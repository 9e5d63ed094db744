import type { BoardSession, Panel } from "../board/session";
import { isTouch } from "../editing/editor";
import { focusPanel } from "./stage";

/** Opens a panel for typing. One that is not open yet takes the keyboard as it appears. */
export function enterPanel(session: BoardSession, panel: Panel): void {
  const wasOpen = session.panel.peek() === panel;
  session.panel.value = panel;
  // After the redraw, which a change of selection may just have asked for.
  if (wasOpen && !isTouch.peek()) queueMicrotask(focusPanel);
}
