/** The recipe types whose outputs get different rows, by their position. */
import { scalarText } from "../api/exact";
import type { Recipe, Scalar, Schemas } from "../api/types";
import type { Role, Table } from "./form";

type Split = Schemas["SplitSettings"];
type Join = Schemas["JoinSettings"];

/** `key` tells a role from the others, wherever it stands. */
type Keyed = Role & { key: string };

export function originsOf(before: Keyed[], after: Keyed[]): number[] {
  return after.map(({ key }) => before.findIndex((each) => each.key === key));
}

export const valueText = (value: Scalar) =>
  value === null ? "(null)" : scalarText(value) || "(empty)";

const slug = (text: string) =>
  (text.match(/[\p{L}\p{N}]+/gu) ?? []).join("_").toLowerCase().slice(0, 28);

/** `ids` are the parts' former positions, if they have moved. */
export function splitRoles({ by, parts, remainder }: Split, ids?: number[]): Keyed[] {
  const roles = parts.flatMap(({ discard, values, ratio }, index) => {
    const about = { value: values.map(valueText).join(", "), ratio: scalarText(ratio), filter: "" };
    const label = `Part ${index + 1}${about[by] && `: ${about[by]}`}`;
    const suffix = (by === "value" && slug(about.value)) || `part_${index + 1}`;
    return discard ? [] : { key: String(ids?.[index] ?? index), label, suffix };
  });
  return remainder ? [...roles, { key: "rest", label: "Remainder", suffix: "rest" }] : roles;
}

export function joinRoles({ joins }: Join, tables: Table[]): Keyed[] {
  const unmatched = joins.flatMap((join, index) => {
    const name = tables[index + 1]?.name ?? "";
    const left = { label: `Not in ${name}`, suffix: `not_in_${slug(name)}` };
    const right = { label: `Only in ${name}`, suffix: `only_in_${slug(name)}` };
    return [
      join.unmatched_left ? { key: `${index} left`, ...left } : [],
      join.unmatched_right ? { key: `${index} right`, ...right } : [],
    ].flat();
  });
  return [{ key: "joined", label: "Joined rows", suffix: "joined" }, ...unmatched];
}

/** Settings under which the other outputs get the rows that they got, or null if none can be. */
export function withoutOutputs(recipe: Recipe, gone: Set<string>): Recipe["settings"] | null {
  const lost = (roles: Keyed[], key: string) =>
    gone.has(recipe.outputs[roles.findIndex((each) => each.key === key)] ?? "");
  if (recipe.outputs.every((id) => gone.has(id))) return null;
  if (recipe.type === "split") {
    const settings = recipe.settings as Split;
    const roles = splitRoles(settings);
    const parts = settings.parts.map((part, index) => ({
      ...part,
      discard: part.discard || lost(roles, String(index)),
    }));
    return { ...settings, parts, remainder: settings.remainder && !lost(roles, "rest") };
  }
  if (recipe.type === "join") {
    const settings = recipe.settings as Join;
    const roles = joinRoles(settings, []);
    const joins = settings.joins.map((join, index) => ({
      ...join,
      unmatched_left: join.unmatched_left && !lost(roles, `${index} left`),
      unmatched_right: join.unmatched_right && !lost(roles, `${index} right`),
    }));
    return lost(roles, "joined") ? null : { ...settings, joins };
  }
  if (recipe.type === "evaluate" && gone.has(recipe.outputs[0] ?? "")) return null;
  return recipe.settings;
}
