import { Anchor, Button, Select, Stack, Text } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { Play } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useLocation, useParams, useSearchParams } from "react-router";
import { Editable, ForEditors } from "../access/readOnly";
import { arrivalOf, whyNotInput } from "../actions/arriving";
import { InsertionNotice } from "../actions/InsertionNotice";
import type { Input } from "../api/types";
import { NodeIcon } from "../flow/appearance";
import { DraftNotice } from "../flow/DraftNotice";
import type { Graph } from "../flow/graph";
import { useGraph } from "../flow/queries";
import { useLastChange } from "../history/queries";
import { useMaker } from "../history/useMaker";
import { ReturnNotice } from "../schema/propagation/ReturnNotice";
import { SchemaOffer } from "../schema/SchemaOffer";
import { namesOf } from "../settings/dimensions";
import { FormDialog } from "../shell/FormDialog";
import { ErrorNotice, Notice } from "../shell/Notice";
import { NoSuchPage } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { TitleBar } from "../shell/TitleBar";
import { UnsavedGuard } from "../shell/UnsavedGuard";
import { hasCode } from "./dependencies";
import { editorFor } from "./editors";
import { hasQuery, RecipeEngine } from "./engines";
import { type FormProps, Section, TargetDimensions } from "./form";
import { InputsField, oneOfEach } from "./InputsField";
import { RECIPE_KINDS, recipeKind, recipeLabel } from "./kinds";
import { OutputsField } from "./OutputsField";
import { PartitionsSection } from "./PartitionsSection";
import { PreviewPane } from "./PreviewPane";
import { usePreview } from "./preview";
import { TargetPicker, useTarget } from "./TargetPicker";
import { useFaultFocus } from "./useFaultFocus";
import { type Start, tablesOf, useRecipeEditing } from "./useRecipeEditing";

function newRecipe(graph: Graph, search: URLSearchParams): Start | undefined {
  const type = search.get("type") ?? "";
  if (!Object.hasOwn(RECIPE_KINDS, type)) return undefined;
  const ids = [...new Set(search.get("inputs")?.split(","))].filter((id) => graph.items.has(id));
  const kind = recipeKind(type);
  const inputs = (kind.oneOfEach ? oneOfEach(graph, kind, ids) : ids)
    .slice(0, kind.inputs[1])
    .map((item) => ({ item, alias: graph.nameOf(item) }));
  return { type, inputs, settings: editorFor(type).initial(tablesOf(graph, inputs)) };
}

export function RecipePage() {
  const { pathname, search } = useLocation();
  return <Opened key={pathname + search} />;
}

function Opened() {
  const graph = useGraph();
  const { id = "" } = useParams();
  const [search] = useSearchParams();
  const [start] = useState(() =>
    search.has("type") ? graph.editable && newRecipe(graph, search) : graph.recipes.get(id),
  );
  return start ? (
    <RecipeEditor start={start} />
  ) : (
    <NoSuchPage text="This recipe is not in the Flow." />
  );
}

function RecipeEditor({ start }: { start: Start }) {
  const graph = useGraph();
  const { type } = start;
  const [kind, editor] = [recipeKind(type), editorFor(type)];
  const [search] = useSearchParams();
  const arrival = arrivalOf(graph, search);
  const editing = useRecipeEditing(start, arrival);
  const {
    stored,
    draft,
    change,
    lacking,
    outputs,
    dirty,
    discard,
    submit,
    busy,
    error,
    offer,
    unfinished,
  } = editing;
  const { inputs, settings } = draft;
  const tables = tablesOf(graph, inputs);
  const since = start.id && !stored ? editing.standing.since : graph.revision;
  const deleter = useMaker(useLastChange([start.id ?? ""], since));
  const lacksInputs = inputs.length < kind.inputs[0];
  const dimensions = draft.partitioning?.dimensions ?? [];
  const target = useTarget(settings.redispatch ? null : draft.partitioning);
  const [chosen, setChosen] = useState(0);
  const shown = chosen < outputs.length ? chosen : 0;
  const tried = { ...draft, partition: target.chosen, shown };
  const result = usePreview(tried, !lacksInputs && !lacking);
  const picker = (label: string) =>
    target.applies && <TargetPicker {...{ label, target, dimensions }} preview={result.preview} />;
  const partitions = useRef<HTMLDivElement>(null);
  const formPane = useFaultFocus();
  const problem = result.preview?.problem ?? null;
  // An input that is not built yet is no fault of the recipe.
  const sound = !problem || (problem.code === "data_error" && graph.items.has(problem.node ?? ""));
  const mismatch = !!stored && !result.stale && !!result.preview?.updates.length;
  const incomplete = lacksInputs || !!lacking || outputs.some((each) => each.error);
  const saveable = graph.editable && !incomplete && (!stored || dirty || mismatch);
  useHotkeys([["mod+S", () => saveable && !busy && submit(false)]], [], true);
  const form: FormProps<Record<string, unknown>> = {
    ...{ settings, tables, dimensions, problem },
    draft: tried,
    outputNames: outputs.map((each) => each.name.trim()),
    findings: result.preview?.findings ?? [],
    onChange: (next, origins) => change({ settings: next }, origins),
    errorAt: (field) => {
      const at = [problem?.field, problem?.field?.replace(/\.\d+$/, "")];
      return at.includes(`settings.${field}`) ? problem?.message : undefined;
    },
  };
  const setInputs = (next: Input[], origins: number[]) =>
    change({
      inputs: next,
      settings: editor.withInputs?.(settings, tablesOf(graph, next), origins, tables) ?? settings,
    });
  // A dataset that was dragged onto the recipe.
  const addInput = useEffectEvent((item: string) => {
    if (!stored || !graph.items.has(item) || whyNotInput(graph, item, stored)) return;
    const alias = graph.freeName(
      graph.nameOf(item),
      inputs.map((each) => each.alias),
    );
    setInputs([...inputs, { item, alias }], [...inputs.keys(), -1]);
  });
  const dragged = search.get("add");
  useEffect(() => addInput(dragged ?? ""), [dragged]);
  const pickers = (
    <>
      {outputs.length > 1 && (
        <Select
          aria-label="Output to preview"
          size="xs"
          w={200}
          data={outputs.map(({ name }, index) => ({ value: String(index), label: name }))}
          value={String(shown)}
          onChange={(index) => setChosen(Number(index))}
        />
      )}
      {picker("Partition")}
    </>
  );
  const pane = { ...result, lacksInputs, lacking, picker: pickers };

  return (
    <TargetDimensions value={dimensions}>
      <TitleBar
        back={{
          to: paths.flow(graph.key, stored?.id ?? start.inputs[0]?.item),
          label: "Back to the Flow",
        }}
        icon={<NodeIcon node={{ kind: "recipe", type }} />}
        title={stored?.name ?? `New ${recipeLabel(type)}`}
        subtitle={stored ? `${recipeLabel(type)}${dirty ? " · Unsaved changes" : ""}` : kind.hint}
      >
        <ForEditors>
          {stored && dirty && (
            <Button variant="subtle" color="gray" onClick={discard}>
              Discard
            </Button>
          )}
          <Button variant="default" disabled={!saveable || busy} onClick={() => submit(false)}>
            {stored ? "Save" : "Create"}
          </Button>
          <Button
            leftSection={<Play size={15} />}
            disabled={incomplete || busy}
            onClick={() => submit(true)}
          >
            {!stored ? "Create and run…" : dirty ? "Save and run…" : "Run…"}
          </Button>
        </ForEditors>
      </TitleBar>
      <Stack gap={8} className="notices">
        <DraftNotice standing={editing.standing} onDiscard={discard} onSave={() => submit(false)} />
        <ErrorNotice error={error} />

        {stored && (
          <ReturnNotice
            recipe={stored.id}
            fits={!dirty && !result.stale && !!result.preview && sound}
          />
        )}
        <InsertionNotice {...{ arrival, dimensions }} output={outputs[0]?.name ?? ""} />
        {start.id && !stored && (
          <Notice tone="warning">
            {deleter} deleted {start.name}.{graph.editable && " You can create it again from here."}
          </Notice>
        )}
        {mismatch && !dirty && graph.editable && (
          <Notice tone="warning">
            The recipe's columns differ from its output's schema. Save to see the difference.
          </Notice>
        )}
      </Stack>
      <div className="fill across">
        <Stack
          ref={formPane}
          w={editor.wide || hasCode(draft.dependencies) ? "46%" : 440}
          p={18}
          gap="lg"
          flex="none"
          style={{ overflow: "auto", borderRight: "1px solid var(--line)" }}
        >
          <Editable>
            <InputsField
              kind={kind}
              inputs={inputs}
              outputs={stored?.outputs ?? arrival.readers.flatMap((reader) => reader.outputs)}
              showAliases={type === "sql" || type === "python"}
              onChange={setInputs}
            />
            <Section title={outputs.length > 1 ? "Outputs" : "Output"}>
              <OutputsField
                editing={editing}
                free={editor.outputs === "free"}
                roles={editor.roles}
              />
              {editing.concernsPartitions && !settings.redispatch && (
                <Text size="xs" c="dimmed">
                  {dimensions.length ? `Partitioned by ${namesOf(dimensions)}` : "Not partitioned"}{" "}
                  <ForEditors>
                    ·{" "}
                    <Anchor
                      component="button"
                      inherit
                      onClick={() => partitions.current?.scrollIntoView({ behavior: "smooth" })}
                    >
                      Partitions and dependencies
                    </Anchor>
                  </ForEditors>
                </Text>
              )}
            </Section>
            <editor.Form {...form} />
            {editing.concernsPartitions && (
              <div ref={partitions}>
                <PartitionsSection {...{ editing, result }} picker={picker("Try it for")} />
              </div>
            )}
            {hasQuery(type) && (
              <RecipeEngine
                value={draft.engine}
                error={problem?.field === "engine" ? problem.message : undefined}
                onChange={(engine) => change({ engine })}
              />
            )}
          </Editable>
        </Stack>
        {editor.Preview ? <editor.Preview {...form} pane={pane} /> : <PreviewPane {...pane} />}
      </div>
      {unfinished && (
        <FormDialog
          title="This recipe cannot run yet"
          submit="Save it as it is"
          onSubmit={unfinished.onSave}
          onClose={unfinished.onClose}
        >
          <ErrorNotice error={unfinished} />
          <Text size="sm" c="dimmed">
            It will show as broken in the Flow until you put that right.
          </Text>
        </FormDialog>
      )}
      {offer && <SchemaOffer {...offer} />}
      <UnsavedGuard dirty={dirty} />
    </TargetDimensions>
  );
}
