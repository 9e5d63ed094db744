import { Copy, LogOut, Pencil, Trash2 } from "lucide-preact";
import { api, boardPath, login } from "../api/client";
import { boardLink, navigate } from "../app/router";
import { type Board, type BoardInfo, MAX_TITLE } from "../board/types";
import { common } from "../i18n/common";
import { outboxOf } from "../saving/outbox";
import { askText, confirm, type MenuAction, toastError } from "../ui";
import { t } from "./strings";

function askTitle(title: string, action: string, value: string): Promise<string | null> {
  return askText({ title, action, value, label: t.boardTitle, maxLength: MAX_TITLE });
}

export async function createBoard(): Promise<void> {
  const title = await askTitle(t.newBoard, t.create, t.untitledBoard);
  if (title) navigate(boardLink((await api.post<{ board: Board }>("/api/boards", { title })).board.id));
}

export async function renameBoard(id: string, title: string): Promise<BoardInfo> {
  return (await api.patch<{ board: BoardInfo }>(boardPath(id, "/title"), { title })).board;
}

function settled(id: string): Promise<void> {
  return outboxOf(login.peek()!.email).queue(id).settled();
}

export async function leaveBoard(id: string, title: string, onLeft: () => void): Promise<void> {
  if (!(await confirm({ title: t.leaveTitle(title), message: t.leaveMessage, action: t.leave, danger: true }))) return;
  await settled(id);
  await api.delete(boardPath(id, `/members/${encodeURIComponent(login.peek()!.email)}`));
  onLeft();
}

export interface Outcomes {
  renamed(info: BoardInfo): void;
  duplicated(copy: Board): void;
  removed(): void;
}

/** Rename, duplicate, and delete or leave, as far as the person's role allows. */
export function boardActions({ id, title, role }: BoardInfo, outcomes: Outcomes): MenuAction[] {
  async function rename() {
    const next = await askTitle(t.renameBoard, common.rename, title);
    if (next && next !== title) outcomes.renamed(await renameBoard(id, next));
  }

  async function duplicate() {
    await settled(id);
    const body = { title: t.copyOf([...title].slice(0, MAX_TITLE - t.copyOf("").length).join("")) };
    outcomes.duplicated((await api.post<{ board: Board }>(boardPath(id, "/duplicate"), body)).board);
  }

  async function remove() {
    await settled(id);
    // The revision is read before asking: what someone adds while the question is open is not deleted unseen.
    const { revision, node_count } = (await api.get<{ board: BoardInfo }>(boardPath(id, "/info"))).board;
    const question = { title: t.deleteTitle(title), message: t.deleteMessage(node_count), action: common.delete };
    if (!(await confirm({ ...question, danger: true }))) return;
    await api.delete(boardPath(id), { revision, confirm: true });
    outcomes.removed();
  }

  return [
    ...(role === "viewer" ? [] : [{ label: t.renameBoard, icon: Pencil, run: rename }]),
    { label: t.duplicate, icon: Copy, run: duplicate },
    role === "owner"
      ? { label: t.deleteBoard, icon: Trash2, danger: true, run: remove }
      : { label: t.leave, icon: LogOut, danger: true, run: () => leaveBoard(id, title, outcomes.removed) },
  ].map((action) => ({ ...action, run: () => action.run().catch(toastError) }));
}
