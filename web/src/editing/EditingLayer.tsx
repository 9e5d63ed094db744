import { useLayoutEffect } from "preact/hooks";
import type { BoardSession } from "../board/session";
import "./dialogs.css";
import { editorFor } from "./editor";
import { listenToKeys } from "./keyboard";
import { KeysHelp } from "./KeysHelp";
import { Palette } from "./Palette";

/** The board's keys, and the two dialogs that list its commands. */
export function EditingLayer({ session }: { session: BoardSession }) {
  const editor = editorFor(session);
  useLayoutEffect(() => listenToKeys(editor), [editor]);
  const close = () => (session.dialog.value = null);
  if (session.dialog.value === "palette") return <Palette editor={editor} onClose={close} />;
  return session.dialog.value === "keys" ? <KeysHelp onClose={close} /> : null;
}
