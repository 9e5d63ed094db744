import { isBlocked, isOverdue, isReady } from "./planning";
import type { BoardNode, Forest, Status } from "./types";

/** A node matches when it has one of the statuses, and meets every other condition that is set. */
export interface Filter {
  statuses?: readonly Status[];
  assignee?: string;
  overdue?: boolean;
  blocked?: boolean;
  ready?: boolean;
}

export function conditionCount({ statuses = [], ...others }: Filter): number {
  return statuses.length + Object.values(others).filter(Boolean).length;
}

export function matchesFilter(tree: Forest, node: BoardNode, filter: Filter, day: string): boolean {
  return (
    (!filter.statuses?.length || filter.statuses.includes(node.status)) &&
    (!filter.assignee || node.assignee === filter.assignee) &&
    (!filter.overdue || isOverdue(node, day)) &&
    (!filter.blocked || isBlocked(tree, node.id)) &&
    (!filter.ready || isReady(tree, node.id))
  );
}

/** Each parent's children, cut down to the wanted nodes and the paths to them. */
export function prune(tree: Forest, wanted: (node: BoardNode) => boolean): Map<string | null, readonly string[]> {
  const lists = new Map<string | null, readonly string[]>();
  const keepsChildren = (parent: string | null): boolean => {
    const kept = tree.children(parent).filter((id) => keepsChildren(id) || wanted(tree.get(id)!));
    if (kept.length) lists.set(parent, kept);
    return kept.length > 0;
  };
  keepsChildren(null);
  return lists;
}
