import { signal } from "@preact/signals";
import { Copy } from "lucide-preact";
import { ApiError } from "../api/error";
import { openSession } from "../board/open";
import { Patch } from "../board/patch";
import type { Status } from "../board/types";
import { common, statusLabel } from "../i18n/common";
import { errorText } from "../i18n/errors";
import { copyText } from "../lib/clipboard";
import { Button, Dialog, DialogActions, Notice, toast } from "../ui";
import { keepBoth, mine, offersChoice, yieldTo } from "./clash";
import type { Clash, Entry, Problem } from "./entry";
import type { Outbox } from "./outbox";
import type { SaveQueue } from "./queue";
import { asNewNodes, typedText } from "./rescue";
import "./saving.css";
import { t } from "./strings";

const SHOWN_CLASHES = 5;

/** Keys of the refused edits whose dialog the person closed. The save mark brings them back. */
export const postponed = signal<readonly string[]>([]);

interface Props {
  queue: SaveQueue;
  entry: Entry;
  problem: Problem;
  onClose: () => void;
}

function titleOf(boardId: string, id: string): string {
  const session = openSession.value;
  return (session?.id === boardId && session.tree.get(id)?.title) || t.aNode;
}

/** The server names a clash only with others' changes, and a node may also have gone by the person's own undo. */
function hasLostItsPlace({ boardId, operations }: Entry): boolean {
  const session = openSession.value;
  return session?.id === boardId && !new Patch(session.replica.tree).apply(operations);
}

function describe(boardId: string, field: string, value: unknown): string {
  if (field === "status") return statusLabel(value as Status);
  if (field === "parent_id") return value === null ? t.topLevel : titleOf(boardId, value as string);
  if (Array.isArray(value)) return value.map((id: string) => titleOf(boardId, id)).join("\n") || t.empty;
  return String(value ?? "") || t.empty;
}

function Version({ label, text }: { label: string; text: string }) {
  return (
    <div class="version">
      <h3>{label}</h3>
      <div class="version-text" role="group" aria-label={label} tabIndex={0}>
        {text}
      </div>
    </div>
  );
}

function Comparison({ entry, clash }: { entry: Entry; clash: Clash }) {
  const { field } = clash;
  if (field === null) return <p>{t.changedInBranch(clash.author, titleOf(entry.boardId, clash.id))}</p>;
  const name = t.fields[field] ?? field;
  return (
    <>
      <p class="muted">{t.changedBy(clash.author, titleOf(entry.boardId, clash.id))}</p>
      <div class="versions">
        <Version label={`${t.yours} · ${name}`} text={describe(entry.boardId, field, mine(entry.operations, clash))} />
        <Version label={`${t.theirs} · ${name}`} text={describe(entry.boardId, field, clash.theirs ?? null)} />
      </div>
    </>
  );
}

// Neither dialog focuses a choice: it may open under someone who is typing, and a key must not decide for them.

function ClashDialog({ queue, entry, problem, onClose }: Props) {
  const { operations } = entry;
  const { clashes } = problem;
  const deleting = clashes.every((clash) => clash.field === null);
  const notes = clashes.some((clash) => clash.field === "body");
  return (
    <Dialog wide={!deleting} title={deleting ? t.branchTitle : t.clashTitle} onClose={onClose}>
      {clashes.slice(0, SHOWN_CLASHES).map((clash) => (
        <Comparison entry={entry} clash={clash} />
      ))}
      {clashes.length > SHOWN_CLASHES && <p class="muted">{t.more(clashes.length - SHOWN_CLASHES)}</p>}
      <DialogActions>
        <Button onClick={() => queue.resolve(entry, yieldTo(operations, clashes))}>
          {deleting ? t.keepBranch : t.keepTheirs}
        </Button>
        {notes && (
          <Button onClick={() => queue.resolve(entry, keepBoth(operations, clashes), true)}>{t.keepBoth}</Button>
        )}
        <Button variant={deleting ? "danger" : "primary"} onClick={() => queue.resolve(entry, operations, true)}>
          {deleting ? t.deleteAnyway : t.keepMine}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

function RefusalDialog({ queue, entry, problem, onClose }: Props) {
  const text = typedText(entry.operations);
  const gone = problem.clashes.some((clash) => !clash.exists) || hasLostItsPlace(entry);
  const writable = problem.code !== "not_found" && problem.code !== "forbidden";
  return (
    <Dialog wide title={t.refusedTitle} onClose={onClose}>
      <Notice kind="warning">{gone ? t.nodeGone : errorText(new ApiError(problem.code, problem.message))}</Notice>
      <Version label={t.yourText} text={text} />
      <DialogActions>
        <Button onClick={() => queue.remove(entry)}>{t.discard}</Button>
        <Button icon={Copy} onClick={() => copyText(text).then(() => toast(common.copied))}>
          {common.copy}
        </Button>
        {!gone && <Button onClick={() => queue.resolve(entry, entry.operations)}>{common.retry}</Button>}
        {writable && (
          <Button variant="primary" onClick={() => queue.resolve(entry, asNewNodes(entry.operations, t.recovered))}>
            {t.addAsNode}
          </Button>
        )}
      </DialogActions>
    </Dialog>
  );
}

/** Asks about refused edits, one at a time, on whichever screen is open. */
export function Problems({ outbox }: { outbox: Outbox }) {
  for (const queue of outbox.queues.value) {
    const waiting = queue.problems.value;
    const entry = waiting.find(({ key }) => !postponed.value.includes(key));
    // A dialog would take the keyboard from someone in mid-word.
    if (!entry?.problem || queue.typing.value) continue;
    const Ask = offersChoice(entry, entry.problem) ? ClashDialog : RefusalDialog;
    const onClose = () => (postponed.value = [...postponed.value, ...waiting.map(({ key }) => key)]);
    return <Ask key={entry.key} queue={queue} entry={entry} problem={entry.problem} onClose={onClose} />;
  }
  return null;
}
