import { useMemo } from "react";
import { count } from "../../shell/format";
import { AddButton } from "../../shell/ListButtons";
import type { Fields } from "./fields";
import type { StepOf } from "./kind";
import { useValues } from "./values";

const BLANK = { path: "", output: "", output_type: "string" };
const MOST_ADDED = 50;

function typeOf(value: unknown): string {
  if (typeof value === "number") return Number.isInteger(value) ? "integer" : "float";
  return typeof value === "boolean" ? "boolean" : "string";
}

/** The path of each value in these JSON objects, with a type that holds all that are there. */
function pathsIn(texts: (string | null)[]): Map<string, string> {
  const found = new Map<string, string>();
  function visit(value: unknown, path: string) {
    if (value && typeof value === "object" && !Array.isArray(value)) {
      for (const [key, each] of Object.entries(value)) {
        const part = /^\w+$/.test(key) ? key : JSON.stringify(key);
        visit(each, path ? `${path}.${part}` : part);
      }
    } else if (path && value !== null) {
      const types = new Set([typeOf(value), found.get(path) ?? typeOf(value)]);
      const numbers = types.has("integer") && types.has("float");
      found.set(path, numbers ? "float" : types.size > 1 ? "string" : typeOf(value));
    }
  }
  for (const text of texts) {
    try {
      visit(JSON.parse(text ?? "null"), "");
    } catch {
      // The step itself tells of text that is not JSON.
    }
  }
  return found;
}

export function JsonFieldsField({ fields: f }: { fields: Fields<StepOf<"unnest_json">> }) {
  const { column, fields } = f.bound.value;
  const type = f.typeOf(column);
  const found = useValues(f.bound.before, type === "string" ? column : "");
  const offers = useMemo(() => pathsIn(found?.values.map((each) => each.value) ?? []), [found]);
  const others = [...offers]
    .filter(([path]) => !fields.some((each) => each.path === path))
    .map(([path, output_type]) => ({ ...BLANK, path, output_type }));
  const more = others.length > 0 && others.length <= MOST_ADDED && (
    <AddButton
      label={`List ${fields.some((each) => each.path) ? "the other" : "its"} ${count(others.length, "field")}`}
      onClick={() => f.set({ fields: [...fields.filter((each) => each.path), ...others] })}
    />
  );
  return (
    <>
      {type.startsWith("struct") &&
        !fields.length &&
        f.note("Each of its fields becomes a column.")}
      {f.list("fields", { noun: "field", blank: BLANK, least: 0, boxed: true, more }, (row) => [
        row.text("path", "Path", { example: "address.city or items[0].price", code: true, offers }),
        [
          row.word("as"),
          row.text("output", "Output column", { blank: "Named by its path" }),
          row.type("output_type", "Type"),
        ],
      ])}
    </>
  );
}
