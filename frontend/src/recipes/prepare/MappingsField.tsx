import { scalarText } from "../../api/exact";
import { count } from "../../shell/format";
import { AddButton } from "../../shell/ListButtons";
import { same } from "../../shell/lists";
import type { Fields } from "./fields";
import type { StepOf } from "./kind";
import { useValues } from "./values";

const BLANK = { value: null, to: null };
const MOST_ADDED = 50;

export function MappingsField({ fields: f }: { fields: Fields<StepOf<"map_values">> }) {
  const { column, mappings } = f.bound.value;
  const found = useValues(f.bound.before, column);
  const offers = new Map(
    found?.values.flatMap(({ value, rows }) => (value ? [[value, count(rows, "row")]] : [])),
  );
  const listed = new Set(mappings.map((each) => scalarText(each.value)));
  const others = [...offers.keys()].filter((value) => !listed.has(value));
  const filledIn = mappings.filter((each) => !same(each, BLANK));
  const more = others.length > 0 && others.length <= MOST_ADDED && (
    <AddButton
      label={`List ${filledIn.length ? "the other" : "its"} ${count(others.length, "value")}`}
      onClick={() =>
        f.set({ mappings: [...filledIn, ...others.map((value) => ({ value, to: value }))] })
      }
    />
  );
  const label = "Values, and what each becomes";
  return f.list("mappings", { label, noun: "value", blank: BLANK, more }, (row) => [
    [
      row.given("value", "Value", { blank: "Empty", offers }),
      row.word("to"),
      row.given("to", "New value", { blank: "Empty" }),
    ],
  ]);
}
