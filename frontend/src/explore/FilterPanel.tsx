import { Button, Group, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router";
import { ForEditors } from "../access/readOnly";
import { EditDialog } from "../actions/EditDialog";
import { addRecipe } from "../actions/recipeEdits";
import { newId } from "../flow/graph";
import { useGraph } from "../flow/queries";
import { BLANK_CONDITION, ConditionList, MatchSelect } from "../recipes/ConditionList";
import { paths } from "../shell/paths";
import {
  type Filter,
  filledIn,
  filterText,
  NO_FILTER,
  narrowed,
  parseFilter,
  pathInDraft,
  searchAsFormula,
} from "./filters";
import { Panel } from "./Panel";
import type { Explored, Found } from "./useExplored";
import { useTypedParam } from "./useUrl";

interface Props {
  explored: Explored;
  found: Found;
  onClose: () => void;
}

export function FilterPanel({ explored, found, onClose }: Props) {
  const [text, setText] = useTypedParam("filter");
  const [making, setMaking] = useState(false);
  const given = parseFilter(text) ?? NO_FILTER;
  const draft = given.conditions.length ? given : { ...given, conditions: [BLANK_CONDITION] };
  const onChange = (next: Filter) => setText(filterText(next));
  const { problem } = found;
  const at = pathInDraft(explored.filter, problem?.field?.replace(/^filter\./, "") ?? "");
  return (
    <Panel title="Filter" side="left" width={400} onClose={onClose}>
      <Group gap={8}>
        <Text size="sm">Show rows that meet</Text>
        <MatchSelect value={draft} onChange={onChange} />
      </Group>
      <ConditionList
        value={draft}
        onChange={onChange}
        columns={found.columns}
        errorAt={(field) => (field === at && !explored.behind ? problem?.message : undefined)}
      />
      <ForEditors>
        <Button
          variant="default"
          size="xs"
          mt="auto"
          disabled={!explored.filtered || !!problem || !!explored.question.version}
          onClick={() => setMaking(true)}
        >
          Make a filter recipe of this…
        </Button>
      </ForEditors>
      {making && <RecipeDialog {...{ explored, found }} onClose={() => setMaking(false)} />}
    </Panel>
  );
}

function RecipeDialog({ explored: { item, filter, question }, found, onClose }: Props) {
  const graph = useGraph();
  const navigate = useNavigate();
  const [id] = useState(newId);
  const [name, setName] = useState(() => graph.freeName(`${item.name}_filtered`));
  const conditions = question.search
    ? narrowed(filter, [searchAsFormula(found.columns, question.search)])
    : filledIn(filter);
  const fields = {
    type: "filter",
    inputs: [{ item: item.id, alias: item.name }],
    settings: { action: "keep", ...conditions },
    dependencies: {},
  };
  return (
    <EditDialog
      title="Make a filter recipe"
      submit="Create"
      disabled={!name.trim()}
      edit={() =>
        addRecipe(graph, id, fields, [{ kind: "dataset", name: name.trim() }], item.partitioning)
      }
      onClose={onClose}
      onSaved={() => navigate(paths.recipe(graph.key, id))}
    >
      <TextInput
        label="New dataset"
        description={
          item.partitioning
            ? `It is partitioned like ${item.name}. You choose the partitions when you build it.`
            : `The rows of ${item.name} that match.`
        }
        data-autofocus
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
    </EditDialog>
  );
}
