import type { Schemas } from "../api/types";
import type { Table } from "./form";

type Condition = Schemas["JoinCondition"];

export const BLANK: Condition = { left: "", right: "", operator: "=", left_input: 0 };

/** Whether a column such as `customer_id` points at the `id` of a table such as `raw_customers`. */
function pointsAt(column: string, table: Table, key: string): boolean {
  const noun = column.toLowerCase().match(/^(.+?)[_ ]?id$/)?.[1];
  return (
    key.toLowerCase() === "id" &&
    !!noun &&
    table.name.toLowerCase().includes(noun.replace(/y$/, ""))
  );
}

/** The likeliest key between the last table and those before it, or a blank condition. */
export function guessCondition(tables: Table[]): Condition {
  const joined = tables.at(-1);
  let best = { score: 0, condition: BLANK };
  for (const [left_input, table] of tables.slice(0, -1).entries()) {
    for (const left of table.columns) {
      for (const right of joined?.columns ?? []) {
        if (!joined || left.type !== right.type) continue;
        const [a, b] = [left.name.toLowerCase(), right.name.toLowerCase()];
        const foreign = pointsAt(a, joined, b) || pointsAt(b, table, a);
        // Two columns that are both called `id` usually number different things.
        const shared = a !== b || a === "id" ? 0 : /(id|key|code|number)$/.test(a) ? 2 : 1;
        const score = foreign ? 3 : shared;
        if (score > best.score)
          best = { score, condition: { ...BLANK, left: left.name, right: right.name, left_input } };
      }
    }
  }
  return best.condition;
}
