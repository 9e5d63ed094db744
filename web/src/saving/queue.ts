import { batch, signal } from "@preact/signals";
import { ApiError, networkError } from "../api/error";
import type { Change, SmallReply } from "../board/types";
import { backoff } from "../lib/backoff";
import { Emitter } from "../lib/emitter";
import { newId } from "../lib/id";
import { offersChoice, settleQuietly } from "./clash";
import type { Clash, Entry, EntryStore, Intent, Problem } from "./entry";
import { buildsOn, supersedes, typedText } from "./rescue";

export type SaveState = "saved" | "editing" | "saving" | "offline" | "attention";

export interface QueueParts {
  tab: string;
  store: EntryStore;
  send(entry: Entry): Promise<SmallReply>;
  /** Told of a refusal that cost no typing and asks for no decision. */
  report(error: ApiError): void;
}

/** Whether the same request may yet succeed, or already has. */
function isPassing(error: unknown): boolean {
  if (!(error instanceof ApiError)) return true;
  return [0, 401, 408, 429].includes(error.status) || error.status >= 500 || error.code === "bad_csrf";
}

/** One board's unsent edits: stored at once, sent in order, and forgotten only when the server or the person says so. */
export class SaveQueue {
  readonly state = signal<SaveState>("saved");
  /** Refused edits, which wait for the person without holding up the rest. */
  readonly problems = signal<readonly Entry[]>([]);
  /** Whether a draft holds text that is not committed yet. */
  readonly typing = signal(false);
  private readonly changes = new Emitter();
  private readonly replies = new Emitter<{ entry: Entry; reply: SmallReply }>();
  private readonly arrivals = new Emitter<Entry>();
  private readonly misses = new Emitter();
  readonly onChange = this.changes.on;
  readonly onReply = this.replies.on;
  /** An entry made here has joined the line. Fires before `onChange`. */
  readonly onQueued = this.arrivals.on;
  /** An entry has left the line without changing the board. */
  readonly onMiss = this.misses.on;

  private line: Entry[] = [];
  /** Drafts: stored, but not sent yet. */
  private readonly held = new Map<string, Entry>();
  private expected = 0;
  private clock = 0;
  private failures = 0;
  private sending = false;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    readonly boardId: string,
    private readonly parts: QueueParts,
  ) {}

  unsent(): readonly Entry[] {
    return this.line;
  }

  add(intent: Intent): void {
    this.enqueue(this.record(intent));
  }

  /** Counts an edit as unsaved while it is still being worked out. Returns the function that ends that. */
  expect(): () => void {
    const count = (change: number) => ((this.expected += change), this.updateState());
    count(1);
    return () => count(-1);
  }

  /** Stores a draft, in place of its previous text. */
  hold(previous: Entry | null, intent: Intent): Entry {
    const replaced = previous && this.held.get(previous.key);
    const entry = this.record(intent, replaced ? { key: replaced.key } : {});
    this.held.set(entry.key, entry);
    this.updateState();
    return entry;
  }

  release({ key }: Entry): void {
    const draft = this.held.get(key);
    if (!draft) return;
    this.held.delete(key);
    const entry = { ...draft, at: this.tick() };
    this.parts.store.put(entry);
    this.enqueue(entry);
  }

  releaseAll(): void {
    for (const draft of [...this.held.values()]) this.release(draft);
  }

  /** Gives up a draft or a refused edit. */
  remove({ key }: Entry): void {
    this.held.delete(key);
    this.problems.value = this.problems.peek().filter((entry) => entry.key !== key);
    this.parts.store.delete(key);
    this.updateState();
  }

  /** Replaces a refused edit by what the person chose. `overrule` writes it over the changes that it clashed with. */
  resolve(refused: Entry, operations: Entry["operations"], overrule = false): void {
    const revision = (overrule ? refused.problem?.revision : undefined) ?? refused.revision;
    batch(() => {
      if (operations.length) this.add({ operations, revision, clientId: refused.clientId });
      this.remove(refused);
    });
  }

  /** Takes over entries from a tab that has gone. They were made first, so they go before ours. */
  adopt(entries: readonly Entry[]): void {
    const known = new Set([...this.line, ...this.problems.peek(), ...this.held.values()].map((entry) => entry.key));
    const fresh = entries.filter((entry) => !known.has(entry.key));
    if (!fresh.length) return;
    this.problems.value = [...this.problems.peek(), ...fresh.filter((entry) => entry.problem)];
    const head = this.line.splice(0, this.sending || this.failures ? 1 : 0);
    this.line = [...head, ...[...this.line, ...fresh.filter((entry) => !entry.problem)].sort((a, b) => a.at - b.at)];
    this.changed();
  }

  /** Forgets adopted entries that another tab has dealt with meanwhile. */
  forgetAdopted(isGone: (entry: Entry) => boolean): void {
    const stays = (entry: Entry) => entry.tab === this.parts.tab || !isGone(entry);
    if (this.line.every(stays) && this.problems.peek().every(stays)) return;
    this.line = this.line.filter(stays);
    this.problems.value = this.problems.peek().filter(stays);
    this.changed();
  }

  /** Whether a change on the server came through this tab. */
  made({ client_id }: Change): boolean {
    return client_id === this.parts.tab;
  }

  /** A live event may bring the answer before the request itself does. */
  acknowledge(reply: SmallReply): void {
    const entry = this.line[0];
    if (entry && entry.requestId === reply.change?.request_id) this.accepted(entry, reply);
  }

  /** Tries again now, without waiting for the timer. */
  retry(): void {
    void this.drain();
  }

  async settled(): Promise<void> {
    this.retry();
    const failuresBefore = this.failures;
    while (this.line.length) {
      await new Promise<void>((resolve) => {
        const stop = this.onChange(() => (stop(), resolve()));
      });
      if (this.failures > failuresBefore) throw networkError();
    }
  }

  private tick(): number {
    return (this.clock = Math.max(this.clock + 1, Date.now()));
  }

  private record(
    { operations, revision, base, subject, kind = "edit", clientId }: Intent,
    place: Partial<Entry> = {},
  ): Entry {
    const { tab, store } = this.parts;
    // An edit made on top of adopted ones takes their client ID, or it would clash with them.
    clientId ??= this.line.at(-1)?.clientId ?? tab;
    const identity = { key: newId(), requestId: newId(), boardId: this.boardId, tab, at: this.tick() };
    const entry = { ...identity, clientId, kind, revision, operations, base, subject, ...place };
    store.put(entry);
    return entry;
  }

  private enqueue(entry: Entry): void {
    this.line.push(entry);
    this.arrivals.emit(entry);
    this.changed();
  }

  /**
   * Drops the undos and redos that wait behind an entry which changed nothing: the server would turn them on some other
   * edit. Says whether they left it undone.
   */
  private missed({ key, subject = key }: Entry): boolean {
    const aimless = this.line.filter((entry) => entry.subject === subject);
    this.line = this.line.filter((entry) => entry.subject !== subject);
    for (const entry of aimless) this.parts.store.delete(entry.key);
    this.misses.emit();
    return aimless.at(-1)?.kind === "undo";
  }

  private changed(): void {
    this.notify();
    if (!this.failures) void this.drain();
  }

  private notify(): void {
    batch(() => {
      this.updateState();
      this.changes.emit();
    });
  }

  private updateState(): void {
    if (!this.line.length) this.failures = 0;
    this.typing.value = this.held.size > 0;
    if (this.problems.peek().length) this.state.value = "attention";
    else if (this.line.length || this.expected) this.state.value = this.failures ? "offline" : "saving";
    else this.state.value = this.held.size ? "editing" : "saved";
  }

  private async drain(): Promise<void> {
    if (this.sending) return;
    this.sending = true;
    clearTimeout(this.timer);
    try {
      for (let entry; (entry = this.line[0]);) {
        const outcome = await this.parts.send(entry).then(
          (reply) => ({ reply }),
          (error: unknown) => ({ error }),
        );
        if (this.line[0] !== entry) continue;
        if ("reply" in outcome) this.accepted(entry, outcome.reply);
        else if (!isPassing(outcome.error)) this.refused(entry, outcome.error as ApiError);
        else {
          this.timer = setTimeout(() => this.retry(), backoff(this.failures++));
          return this.notify();
        }
      }
    } finally {
      this.sending = false;
    }
  }

  private accepted(entry: Entry, reply: SmallReply): void {
    this.line.shift();
    this.failures = 0;
    this.parts.store.delete(entry.key);
    if (!reply.change) this.missed(entry);
    this.replies.emit({ entry, reply });
    this.changed();
  }

  private refused(entry: Entry, error: ApiError): void {
    this.line.shift();
    this.failures = 0;
    const { revision, clashes = [] } = error.details as { revision?: number; clashes?: Clash[] };
    const problem = { code: error.code, message: error.message, revision, clashes };
    const isEdit = entry.kind === "edit";
    const instead = isEdit ? settleQuietly(entry, problem) : null;
    const cause = this.problems.peek().find((earlier) => isEdit && buildsOn(entry, earlier));
    if (!cause && instead?.operations.length) {
      this.line.unshift(this.record(instead, { key: entry.key, at: entry.at }));
      return this.notify();
    }
    const undone = this.missed(entry) && isEdit;
    if (undone || (instead && !cause)) {
      this.parts.store.delete(entry.key);
    } else if (cause) {
      // One question for the lot, and the branch keeps its shape.
      const joined = { ...cause, operations: [...cause.operations, ...entry.operations] };
      this.parts.store.put(joined);
      this.parts.store.delete(entry.key);
      this.problems.value = this.problems.peek().map((each) => (each === cause ? joined : each));
    } else if (isEdit && (typedText(entry.operations) || offersChoice(entry, problem))) {
      this.setAside(entry, problem);
    } else {
      this.parts.store.delete(entry.key);
      this.parts.report(error);
    }
    this.notify();
  }

  private setAside(entry: Entry, problem: Problem): void {
    const refused = { ...entry, problem };
    this.parts.store.put(refused);
    for (const earlier of this.problems.peek()) if (supersedes(entry, earlier)) this.remove(earlier);
    this.problems.value = [...this.problems.peek(), refused];
  }
}
