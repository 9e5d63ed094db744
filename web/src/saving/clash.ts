import type { Operation } from "../board/types";
import { newId } from "../lib/id";
import type { Clash, Entry } from "./entry";

/** What the operations write to the field that clashed; undefined when they delete its node instead. */
export function mine(operations: readonly Operation[], { id, field }: Clash): unknown {
  let value: unknown;
  for (const operation of operations) {
    if (operation.op === "update" && operation.id === id && field !== null && field in operation.fields) {
      value = (operation.fields as Record<string, unknown>)[field];
    } else if (operation.op === "move" && operation.id === id && (field === "parent_id" || field === "order")) {
      value = operation.parent_id;
    }
  }
  return value;
}

/** A clash that asks for no decision: both sides agree, or the other side's text is what the draft started from. */
export function isHarmless(entry: Entry, clash: Clash): boolean {
  if (clash.field === null) return entry.operations.some((each) => each.op === "delete" && each.id === clash.id);
  const value = mine(entry.operations, clash);
  if (value === undefined) return false;
  if (clash.field === "order" || clash.theirs === entry.base) return true;
  return JSON.stringify(value) === JSON.stringify(clash.theirs ?? null);
}

/** The operations without what clashed. */
export function yieldTo(operations: readonly Operation[], clashes: readonly Clash[]): Operation[] {
  const gone = new Set(clashes.filter((clash) => clash.field === null).map((clash) => clash.id));
  const clashed = new Set(clashes.map((clash) => `${clash.id} ${clash.field}`));
  const sparesBranch = clashes.some((clash) => clash.field !== null && mine(operations, clash) === undefined);
  return operations.flatMap((operation): Operation[] => {
    if (operation.op === "create") return [operation];
    if (gone.has(operation.id)) return [];
    if (operation.op === "delete") return sparesBranch ? [] : [operation];
    if (operation.op === "move") return clashed.has(`${operation.id} parent_id`) ? [] : [operation];
    const fields = Object.entries(operation.fields).filter(([field]) => !clashed.has(`${operation.id} ${field}`));
    return fields.length ? [{ ...operation, fields: Object.fromEntries(fields) }] : [];
  });
}

/** The titles and notes in the operations: what a person would have to type again. */
export function typedText(operations: readonly Operation[]): string {
  return operations
    .flatMap((operation) => {
      const fields = operation.op === "create" ? operation.node : operation.op === "update" ? operation.fields : {};
      return [fields.title, fields.body];
    })
    .filter(Boolean)
    .join("\n");
}

/** Whether `later` writes the same single text again, so that `earlier` needs no decision of its own. */
export function supersedes(later: Entry, earlier: Entry): boolean {
  const target = ({ operations: [first, ...rest] }: Entry) =>
    first?.op === "update" && !rest.length ? `${first.id} ${Object.keys(first.fields).join()}` : null;
  return target(later) !== null && target(later) === target(earlier) && later.base === typedText(earlier.operations);
}

/** The operations with each clashing note put after the other side's. */
export function keepBoth(operations: readonly Operation[], clashes: readonly Clash[]): Operation[] {
  return operations.map((operation) => {
    if (operation.op !== "update" || operation.fields.body === undefined) return operation;
    const clash = clashes.find(({ id, field }) => id === operation.id && field === "body");
    if (!clash) return operation;
    return {
      ...operation,
      fields: { ...operation.fields, body: `${clash.theirs}\n\n---\n\n${operation.fields.body}` },
    };
  });
}

/** The text of refused operations as new nodes. A new branch keeps its shape; whatever has no place becomes a root. */
export function asNewNodes(operations: readonly Operation[], fallbackTitle: string): Operation[] {
  const ids = new Map(operations.flatMap((each) => (each.op === "create" ? [[each.node.id, newId()] as const] : [])));
  return operations.flatMap((operation): Operation[] => {
    if (operation.op !== "create" && operation.op !== "update") return [];
    const { title, body, status } = operation.op === "create" ? operation.node : operation.fields;
    if (!title && !body) return [];
    const [id, parent] = operation.op === "create" ? [operation.node.id, operation.node.parent_id] : [];
    const place = { id: ids.get(id ?? "") ?? newId(), parent_id: ids.get(parent ?? "") ?? null };
    const node = { ...place, title: title ?? fallbackTitle, body: body ?? "", status: status ?? "pending" };
    return [{ op: "create", node, last: true }];
  });
}
