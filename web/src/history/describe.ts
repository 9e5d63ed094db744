import type { Change } from "../board/types";
import { t } from "./strings";

const ONE_NODE = /^(?:\w+: )?(\w+) "/;
const TOKEN = "token:";

export function describeCounts(counts: Change["counts"]): string {
  const kinds = (["created", "updated", "deleted"] as const).filter((kind) => counts[kind]);
  return kinds.map((kind) => t.counts[kind](counts[kind])).join(t.comma) || t.nothing;
}

/** A change in the page's language. `about` names some of the nodes where the headline only counts them. */
export function describeChange({ summary, titles, counts }: Change): { headline: string; about: string } {
  const verb = t.verbs[ONE_NODE.exec(summary)?.[1] ?? ""];
  if (verb && titles[0]) return { headline: t.didTo(verb, titles[0]), about: "" };
  return { headline: describeCounts(counts), about: titles.join(t.comma) };
}

export function describeAuthor({ actor, author }: Change, me: string | undefined): string {
  const person = author === me ? null : author;
  if (actor === "model") return t.assistantFor(person);
  if (actor === "model_confirmed") return t.assistantAccepted(person);
  if (actor.startsWith(TOKEN)) return t.tokenOf(actor.slice(TOKEN.length), person);
  return actor === "user" ? (person ?? t.you) : `${person ?? t.you} (${actor})`;
}
