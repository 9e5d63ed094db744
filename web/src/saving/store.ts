import { type IDBPDatabase, openDB } from "idb";
import type { Entry, EntryStore } from "./entry";

const TABLE = "entries";
/** A note under this key says that something was stored since the store was last seen empty. */
const USED = "used";

/**
 * One person's unsent edits in this browser. IndexedDB is roomy and outlives a crash of the browser, but a write that
 * starts just before a reload may be lost. So each write first goes to localStorage, which is immediate, and stays
 * there until IndexedDB has it.
 */
export class BrowserStore implements EntryStore {
  private readonly database: Promise<IDBPDatabase>;
  private readonly prefix: string;
  /** Entries that would be lost with the page: neither store has them yet. */
  private readonly exposed = new Set<string>();
  private readonly latest = new Map<string, object>();

  constructor(email: string) {
    this.prefix = `chattodo.unsent.${encodeURIComponent(email)}/`;
    this.database = (async () =>
      openDB(`chattodo.unsent.${email}`, 1, { upgrade: (database) => void database.createObjectStore(TABLE) }))();
  }

  get atRisk(): boolean {
    return this.exposed.size > 0;
  }

  /** A quick hint, for not making the first paint wait for IndexedDB. */
  get looksEmpty(): boolean {
    try {
      return localStorage.getItem(this.prefix + USED) === null;
    } catch {
      return false;
    }
  }

  put(entry: Entry): void {
    this.note(USED, "1");
    void this.write(entry.key, entry);
  }

  delete(key: string): void {
    void this.write(key, null);
  }

  async all(): Promise<Entry[]> {
    const stored = await this.database.then((database) => database.getAll(TABLE) as Promise<Entry[]>).catch(() => []);
    const entries = new Map(stored.map((entry) => [entry.key, entry]));
    for (const [key, entry] of this.notes()) {
      if (entry) entries.set(key, entry);
      else {
        entries.delete(key);
        this.delete(key);
      }
    }
    if (!entries.size && !this.latest.size) this.note(USED, null);
    return [...entries.values()];
  }

  private async write(key: string, entry: Entry | null): Promise<void> {
    const turn = {};
    this.latest.set(key, turn);
    if (this.note(key, JSON.stringify(entry)) || !entry) this.exposed.delete(key);
    else this.exposed.add(key);
    try {
      const database = await this.database;
      await (entry ? database.put(TABLE, entry, key) : database.delete(TABLE, key));
    } catch {
      if (entry) return; // The note stays, and serves by itself.
    }
    if (this.latest.get(key) !== turn) return;
    this.latest.delete(key);
    this.exposed.delete(key);
    this.note(key, null);
  }

  /** Says whether localStorage took it: it may be full or blocked. */
  private note(key: string, text: string | null): boolean {
    try {
      localStorage.removeItem(this.prefix + key);
      if (text !== null) localStorage.setItem(this.prefix + key, text);
      return true;
    } catch {
      return false;
    }
  }

  private notes(): [string, Entry | null][] {
    try {
      return Object.entries<string>(localStorage)
        .filter(([name]) => name.startsWith(this.prefix) && name !== this.prefix + USED)
        .map(([name, text]) => [name.slice(this.prefix.length), JSON.parse(text) as Entry | null]);
    } catch {
      return [];
    }
  }
}
