import type { Tree } from "../board/tree";
import type { BoardNode } from "../board/types";

const fold = (text: string) => text.normalize("NFKC").toLowerCase();

/** Whether `from` cannot finish before `id` has: through its children, its blockers, or its ancestors' blockers. */
function waitsFor(tree: Tree, from: string, id: string): boolean {
  const reached = new Set([from]);
  for (const at of reached) {
    if (tree.contains(id, at)) return true;
    for (const child of tree.children(at)) reached.add(child);
    for (const above of [at, ...tree.ancestors(at)])
      for (const next of tree.get(above)?.blocked_by ?? []) reached.add(next);
  }
  return false;
}

/** The first nodes that match the query, and that `node` could wait for without waiting for ever. */
export function blockerCandidates(tree: Tree, node: BoardNode, query: string, limit: number): BoardNode[] {
  const words = fold(query).split(/\s+/);
  const found: BoardNode[] = [];
  for (const other of tree.walk(null)) {
    if (other.ghost || node.blocked_by?.includes(other.id)) continue;
    const title = fold(other.title);
    if (!words.every((word) => title.includes(word))) continue;
    if (tree.contains(other.id, node.id) || waitsFor(tree, other.id, node.id)) continue;
    if (found.push(other) === limit) break;
  }
  return found;
}
