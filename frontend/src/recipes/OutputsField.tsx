import { Anchor, Autocomplete, Select, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { AddButton, RemoveButton } from "../shell/ListButtons";
import { without } from "../shell/lists";
import { paths } from "../shell/paths";
import { FieldRow, options } from "./form";
import { writes } from "./kinds";
import { adoptableIn } from "./outputs";
import type { RecipeEditing } from "./useRecipeEditing";

/** `free` is whether the user adds and removes outputs here, and not through the settings. */
export function OutputsField({ editing, free }: { editing: RecipeEditing; free: boolean }) {
  const graph = useGraph();
  const { outputs, outputDrafts: drafts, change } = editing;
  const { type } = editing.draft;
  const either = writes(type, "dataset") && writes(type, "folder");
  const noun = either ? "dataset or folder" : writes(type, "folder") ? "folder" : "dataset";
  const items = adoptableIn(graph, type, editing.stored?.id)
    .filter(
      ({ id }) =>
        !editing.draft.outputs.includes(id) &&
        !editing.draft.inputs.some((each) => each.item === id),
    )
    .map((each) => each.name);
  const offered = items.length ? [{ group: `Or a ${noun} that has no recipe`, items }] : [];
  const left = editing.stored?.outputs.filter((id) => !editing.draft.outputs.includes(id)) ?? [];
  const typed = (index: number) => (typeof drafts[index] === "string" ? {} : drafts[index]);
  return (
    <>
      {outputs.map(({ name, kind, label, item, saved, error }, index) => (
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
              description={
                item
                  ? `This ${kind} exists. The recipe will build it from now on${kind === "folder" ? ", in place of its present files" : ""}.`
                  : noun === "folder" && "A new folder"
              }
              inputWrapperOrder={["input", "description", "error"]}
              error={error}
              onChange={(name) =>
                change({ outputs: drafts.with(index, { ...typed(index), name }) })
              }
            />
          )}
          {either && !item && (
            <Select
              aria-label={`Kind of output ${index + 1}`}
              w={110}
              allowDeselect={false}
              data={options({ dataset: "Dataset", folder: "Folder" })}
              value={kind}
              onChange={(kind) =>
                change({
                  outputs: drafts.with(index, { ...typed(index), kind: kind as Item["kind"] }),
                })
              }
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
