import { Anchor, Autocomplete, Select, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { AddButton, RemoveButton } from "../shell/ListButtons";
import { without } from "../shell/lists";
import { paths } from "../shell/paths";
import { FieldRow, options, type Role } from "./form";
import { recipeKind, writes } from "./kinds";
import { adoptableIn } from "./outputs";
import type { RecipeEditing } from "./useRecipeEditing";

interface Props {
  editing: RecipeEditing;
  /** Whether the user adds and removes outputs here, and not through the settings. */
  free: boolean;
  roles?: Role[];
}

export function OutputsField({ editing, free, roles }: Props) {
  const graph = useGraph();
  const { outputs, outputDrafts: drafts, change } = editing;
  const { type } = editing.draft;
  const either = writes(type, "dataset") && writes(type, "folder");
  const noun = either ? "dataset or folder" : (recipeKind(type).writes?.[0] ?? "dataset");
  const items = adoptableIn(graph, type, editing.stored?.id)
    .filter(
      ({ id }) =>
        !editing.draft.outputs.includes(id) &&
        !editing.draft.inputs.some((each) => each.item === id),
    )
    .map((each) => each.name);
  const offered = items.length ? [{ group: `Or a ${noun} that has no recipe`, items }] : [];
  const left = editing.stored?.outputs.filter((id) => !editing.draft.outputs.includes(id)) ?? [];
  const next = roles?.[outputs.length];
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
              to={paths[item.kind](graph.key, item.id)}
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
                  : !writes(type, "dataset") && `A new ${noun}`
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
          {free && outputs.length > 1 && (!roles || index === outputs.length - 1) && (
            <RemoveButton
              label={`Remove output ${name}`}
              onClick={() => change({ outputs: without(drafts, index) })}
            />
          )}
        </FieldRow>
      ))}
      {free && (!roles || next) && (
        <AddButton
          label={next ? `Add output: ${next.label}` : "Add output"}
          onClick={() => change({ outputs: [...drafts, {}] })}
        />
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
