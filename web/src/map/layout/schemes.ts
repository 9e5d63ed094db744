import type { Layout } from "../../board/types";
import type { Scheme, Style } from "./box";
import { fan, list, row, twoFans } from "./branches";
import { fishSpine, timeAxis } from "./spines";

/** The style for a tier, when every tier below it is of the same kind. */
function allTheWay(tier: number, make: (tier: number, child: Style["child"]) => Style): Style {
  const below: Style = tier < 2 ? allTheWay(tier + 1, make) : make(tier, () => below);
  return tier < 2 ? make(tier, () => below) : below;
}

function fans(first: number, side: "left" | "right", curved: boolean): Style {
  return allTheWay(first, (tier, child) => fan(tier, side, curved, child));
}

const lists = allTheWay(1, list);

export const SCHEMES: Record<Layout, Scheme> = {
  logicalStructure: { root: fans(0, "right", false), axis: "y", gap: 56 },
  mindMap: { root: twoFans(fans(1, "right", true), fans(1, "left", true)), axis: "y", gap: 64 },
  organizationStructure: { root: allTheWay(0, row), axis: "x", gap: 72 },
  catalogOrganization: { root: row(0, () => lists), axis: "x", gap: 72 },
  timeline: { root: timeAxis(lists), axis: "y", gap: 72 },
  fishbone: { root: fishSpine(fans(2, "right", false)), axis: "y", gap: 72 },
};
