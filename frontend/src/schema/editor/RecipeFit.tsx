import { useQuery } from "@tanstack/react-query";
import { keys } from "../../api/queryClient";
import type { Column, Item } from "../../api/types";
import { useGraph } from "../../flow/queries";
import { checkDraft } from "../../recipes/preview";
import { Notice } from "../../shell/Notice";

function listed(before: string, names: string[]): string[] {
  const more = names.length > 5 ? ` and ${names.length - 5} more` : "";
  return names.length ? [`${before} ${names.slice(0, 5).join(", ")}${more}`] : [];
}

/** What a recipe that gives `inferred` does otherwise than `columns` say. */
function mismatch(inferred: Column[], columns: Column[]): string {
  const typesOf = (list: Column[]) => new Map(list.map((each) => [each.name, each.type]));
  const [given, wanted] = [typesOf(inferred), typesOf(columns)];
  const unlike = inferred.filter((each) => wanted.get(each.name) !== each.type);
  const parts = [
    ...listed(
      "gives",
      unlike.map(({ name, type }) => (wanted.has(name) ? `${name} as ${type}` : name)),
    ),
    ...listed(
      "does not give",
      [...wanted.keys()].filter((name) => name && !given.has(name)),
    ),
  ];
  const reordered = inferred.some((each, index) => each.name !== columns[index]?.name);
  return parts.join(", and ") || (reordered ? "gives the columns in another order" : "");
}

interface Props {
  item: Item;
  columns: Column[];
  /** Whether their names, types or order were edited. */
  changed: boolean;
}

/** Says what a built dataset's recipe will make of these columns, unless they are its own. */
export function RecipeFit({ item, columns, changed }: Props) {
  const graph = useGraph();
  const parent = graph.parents.get(item.id);
  const { data } = useQuery({
    queryKey: keys.derived(graph.key, "inferred", item.id),
    queryFn: ({ signal }) => {
      if (!parent) return null;
      const { id, type, inputs, outputs, settings, dependencies } = parent;
      const output = { shown: outputs.indexOf(item.id), partitioning: item.partitioning };
      const draft = { id, type, inputs, outputs, settings, dependencies, ...output };
      return checkDraft(graph.key, draft, false, signal);
    },
  });
  if (!parent || !data) return null;
  if (data.runtime_schema) {
    return (
      changed && (
        <Notice tone="warning" title="Its recipe sets this schema">
          The next run of {parent.name} replaces these names and types with its own.
        </Notice>
      )
    );
  }
  const otherwise = data.columns.length > 0 && mismatch(data.columns, columns);
  return (
    otherwise && (
      <Notice tone="warning" title="This schema no longer matches its recipe">
        {parent.name} {otherwise}. A build is refused until the recipe or the schema is changed to
        match.
      </Notice>
    )
  );
}
