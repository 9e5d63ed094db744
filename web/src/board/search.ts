import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Tree } from "./tree";
import type { BoardNode } from "./types";

/** Case and width do not count, so full-width letters from a Chinese keyboard match too. */
export function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

const folded = new WeakMap<BoardNode, string>();

function textOf(node: BoardNode): string {
  const text = folded.get(node) ?? fold(`${node.title}\n${node.body}`);
  folded.set(node, text);
  return text;
}

/** The nodes whose title and note hold every word of the query, in outline order. */
export function findMatches(tree: Tree, query: string): string[] {
  const words = fold(query).split(/\s+/).filter(Boolean);
  if (!words.length) return [];
  return tree
    .walk()
    .filter((node) => words.every((word) => textOf(node).includes(word)))
    .map((node) => node.id);
}

export class Search {
  readonly query = signal("");
  /** Rises each time the search box is asked for; 0 while it is closed. */
  readonly opened = signal(0);
  readonly matches: ReadonlySignal<ReadonlySet<string>>;

  /** `currentTree` must be reactive. */
  constructor(currentTree: () => Tree) {
    this.matches = computed(() => new Set(this.query.value ? findMatches(currentTree(), this.query.value) : []));
  }

  open(): void {
    this.opened.value++;
  }

  close(): void {
    this.opened.value = 0;
    this.query.value = "";
  }
}
