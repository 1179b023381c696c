import { ShieldCheck } from "lucide-react";
import type { NavigateFunction } from "react-router";
import type { Action } from "../actions/actions";
import type { Column, Item } from "../api/types";
import { paths } from "../shell/paths";
import { type CheckType, isOrdered, TYPES } from "./drafts";

/** For a column's menu: the checks that suit it. */
export function checkingColumn(
  key: string,
  navigate: NavigateFunction,
  item: Item,
  column: Column,
): Action {
  const types: CheckType[] = ["not_null", "unique", "range", "allowed_values", "present_in"];
  return {
    label: "Add a data check",
    icon: ShieldCheck,
    children: types
      .filter((type) => type !== "range" || isOrdered(column))
      .map((add) => ({
        label: `${TYPES[add].label}…`,
        run: () => navigate(paths.dataset(key, item.id, "checks", { add, column: column.name })),
      })),
  };
}
