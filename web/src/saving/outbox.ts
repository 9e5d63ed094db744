import { computed, effect, signal, untracked } from "@preact/signals";
import { boardPath, json, loginExpired, reachable } from "../api/client";
import type { SmallReply } from "../board/types";
import { toast, toastError } from "../ui/toast";
import { errorText } from "../i18n/errors";
import type { Entry } from "./entry";
import { SaveQueue } from "./queue";
import { BrowserStore } from "./store";
import { Tabs } from "./tabs";

const SCAN_INTERVAL = 5000;

function send({ boardId, kind, revision, requestId, clientId, operations }: Entry): Promise<SmallReply> {
  const body = { revision, request_id: requestId, client_id: clientId, rebase: true };
  // A connection that has silently died must not hold the queue for ever.
  const options = {
    headers: { Prefer: "return=minimal" },
    signal: AbortSignal.timeout(20_000 + 10 * operations.length),
  };
  if (kind !== "edit") return json("POST", boardPath(boardId, `/${kind}`), { ...options, body });
  return json("PATCH", boardPath(boardId), { ...options, body: { ...body, operations, confirm_destructive: true } });
}

/** All of one person's save queues. They keep sending whichever screen is open, and take over from closed tabs. */
export class Outbox {
  readonly queues = signal<readonly SaveQueue[]>([]);
  readonly unsaved = computed(() => this.queues.value.some((queue) => queue.state.value !== "saved"));
  /** Resolves once the edits left by earlier pages are back in their queues. */
  readonly ready: Promise<void>;
  private readonly store: BrowserStore;
  private readonly tabs = new Tabs();

  constructor(email: string) {
    this.store = new BrowserStore(email);
    const adopted = this.adoptOrphans();
    this.ready = this.store.looksEmpty ? Promise.resolve() : adopted;
    setInterval(() => void this.adoptOrphans(), SCAN_INTERVAL);
    this.tabs.onDeparture(() => void this.adoptOrphans());
    effect(() => {
      if (reachable.value && !loginExpired.value) untracked(() => this.queues.value.forEach((queue) => queue.retry()));
    });
    addEventListener("beforeunload", (event) => this.store.atRisk && event.preventDefault());
  }

  queue(boardId: string): SaveQueue {
    let queue = this.queues.peek().find((each) => each.boardId === boardId);
    if (!queue) {
      queue = new SaveQueue(boardId, {
        tab: this.tabs.id,
        store: this.store,
        send,
        report: (error) => (error.code.startsWith("nothing_to_") ? toast(errorText(error)) : toastError(error)),
      });
      this.queues.value = [...this.queues.peek(), queue];
    }
    return queue;
  }

  private async adoptOrphans(): Promise<void> {
    const foreign = async () => (await this.store.all()).filter((entry) => entry.tab !== this.tabs.id);
    let entries = await foreign();
    const dead = new Set<string>();
    if (entries.length) {
      const tabs = [...new Set(entries.map((entry) => entry.tab))];
      await Promise.all(tabs.map(async (tab) => (await this.tabs.isAlive(tab)) || dead.add(tab)));
      entries = await foreign();
    }
    const keys = new Set(entries.map((entry) => entry.key));
    for (const queue of this.queues.peek()) queue.forgetAdopted((entry) => !keys.has(entry.key));
    const orphans = entries.filter((entry) => dead.has(entry.tab));
    for (const boardId of new Set(orphans.map((entry) => entry.boardId))) {
      this.queue(boardId).adopt(orphans.filter((entry) => entry.boardId === boardId));
    }
  }
}

let current: Outbox | undefined;

/** The outbox of whoever is logged in. Another person's login reloads the page. */
export function outboxOf(email: string): Outbox {
  return (current ??= new Outbox(email));
}
