import { Anchor, Autocomplete, Text } from "@mantine/core";
import { Link } from "react-router";
import { useGraph } from "../flow/queries";
import { AddButton, RemoveButton } from "../shell/ListButtons";
import { without } from "../shell/lists";
import { paths } from "../shell/paths";
import { FieldRow } from "./form";
import { adoptableIn } from "./outputs";
import type { RecipeEditing } from "./useRecipeEditing";

/** `free` is whether the user adds and removes outputs here, and not through the settings. */
export function OutputsField({ editing, free }: { editing: RecipeEditing; free: boolean }) {
  const graph = useGraph();
  const { outputs, outputDrafts: drafts, change } = editing;
  const items = adoptableIn(graph, editing.stored?.id)
    .filter(
      ({ id }) =>
        !editing.draft.outputs.includes(id) &&
        !editing.draft.inputs.some((each) => each.item === id),
    )
    .map((each) => each.name);
  const offered = items.length ? [{ group: "Or a dataset that has no recipe", items }] : [];
  const left = editing.stored?.outputs.filter((id) => !editing.draft.outputs.includes(id)) ?? [];
  return (
    <>
      {outputs.map(({ name, label, item, saved, error }, index) => (
        <FieldRow key={index}>
          {outputs.length > 1 && label && (
            <Text
              size="sm"
              c="dimmed"
              w={140}
              lh={saved ? undefined : "36px"}
              flex="none"
              truncate
              title={label}
            >
              {label}
            </Text>
          )}
          {saved && item ? (
            <Anchor
              component={Link}
              to={paths.dataset(graph.key, item.id)}
              size="sm"
              lh={free && outputs.length > 1 ? "36px" : undefined}
              mr="auto"
              truncate
            >
              {name}
            </Anchor>
          ) : (
            <Autocomplete
              aria-label={index ? `Output name ${index + 1}` : "Output name"}
              flex={1}
              maxLength={90}
              data={offered}
              filter={({ options }) => options}
              value={name}
              description={item && "This dataset exists. The recipe will build it from now on."}
              inputWrapperOrder={["input", "description", "error"]}
              error={error}
              onChange={(name) => change({ outputs: drafts.with(index, { name }) })}
            />
          )}
          {free && outputs.length > 1 && (
            <RemoveButton
              label={`Remove output ${name}`}
              onClick={() => change({ outputs: without(drafts, index) })}
            />
          )}
        </FieldRow>
      ))}
      {free && (
        <AddButton label="Add output" onClick={() => change({ outputs: [...drafts, {}] })} />
      )}
      {left.length > 0 && (
        <Text size="xs" c="dimmed">
          Without a recipe once you save, and kept with its data:{" "}
          {left.map((id) => graph.nameOf(id)).join(", ")}
        </Text>
      )}
    </>
  );
}
