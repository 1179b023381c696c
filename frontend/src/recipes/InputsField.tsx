import { Select, Text } from "@mantine/core";
import type { Input, Item } from "../api/types";
import type { Graph } from "../flow/graph";
import { useGraph } from "../flow/queries";
import { RemoveButton } from "../shell/ListButtons";
import { without } from "../shell/lists";
import { FieldRow, Section } from "./form";
import type { RecipeKind } from "./kinds";

interface Props {
  kind: RecipeKind;
  inputs: Input[];
  outputs: string[];
  /** `origins` has each input's former position, or -1 if it is new. */
  onChange: (inputs: Input[], origins: number[]) => void;
  showAliases: boolean;
}

/** Of each kind that it reads, the item that was given, or else the only one in the Flow. */
export function oneOfEach(graph: Graph, { reads = [] }: RecipeKind, ids: string[]): string[] {
  return reads.flatMap((kind) => {
    const all = graph.ofKinds([kind]).map((each) => each.id);
    return ids.find((id) => all.includes(id)) ?? (all.length === 1 ? all : []);
  });
}

function choices(graph: Graph, kinds: Item["kind"][] = ["dataset"], outputs: string[]) {
  const cyclic = new Set([...outputs, ...graph.downstream(outputs)]);
  return graph.ofKinds(kinds).map(({ id, name, kind }) => ({
    value: id,
    label: cyclic.has(id)
      ? `${name} (would make a cycle)`
      : kind === kinds[0]
        ? name
        : `${name} (${kind})`,
    disabled: cyclic.has(id),
  }));
}

export function InputsField(props: Props) {
  return props.kind.oneOfEach ? <InputsByKind {...props} /> : <InputList {...props} />;
}

function InputsByKind({ kind: { reads = [] }, inputs, outputs, onChange }: Props) {
  const graph = useGraph();
  const inputOf = (kind: Item["kind"]) =>
    inputs.find((each) => graph.items.get(each.item)?.kind === kind);
  const deleted = inputs.find((each) => !graph.items.has(each.item));

  function put(kind: Item["kind"], item: string) {
    const next = reads.flatMap((each) =>
      each === kind ? { item, alias: graph.nameOf(item) } : (inputOf(each) ?? []),
    );
    onChange(
      next,
      next.map((each) => inputs.indexOf(each)),
    );
  }

  return (
    <Section title="Inputs">
      {reads.map((kind) => (
        <Select
          key={kind}
          label={kind === "model" ? "Model" : "Dataset"}
          placeholder={`Choose a ${kind}`}
          searchable
          autoFocus={!inputOf(kind) && inputs.length > 0}
          nothingFoundMessage={`No such ${kind}`}
          data={choices(graph, [kind], outputs)}
          value={inputOf(kind)?.item ?? null}
          error={!inputOf(kind) && deleted && `${deleted.alias} was deleted. Choose another.`}
          onFocus={(event) => event.target.select()}
          onChange={(item) => item && item !== inputOf(kind)?.item && put(kind, item)}
        />
      ))}
    </Section>
  );
}

function InputList({ kind, inputs, outputs, onChange, showAliases }: Props) {
  const graph = useGraph();
  const [least, most] = kind.inputs;
  const data = choices(graph, kind.reads, outputs);
  const origins = inputs.map((_, index) => index);
  const role = (index: number) =>
    kind.inputLabels && (
      <Text size="sm" c="dimmed" lh="36px" w={76} flex="none">
        {kind.inputLabels[index]}
      </Text>
    );

  function put(index: number, item: string | null) {
    if (!item) return;
    const alias = graph.freeName(
      graph.nameOf(item),
      without(inputs, index).map((each) => each.alias),
    );
    onChange(inputs.toSpliced(index, 1, { item, alias }), origins.toSpliced(index, 1, -1));
  }

  return (
    <Section title={most > 1 ? "Inputs" : "Input"}>
      {inputs.map(({ item, alias }, index) => (
        <FieldRow key={index}>
          {role(index)}
          <Select
            aria-label={`Input ${index + 1}`}
            flex={1}
            searchable
            data={data}
            value={item}
            error={!graph.items.has(item) && `${alias} was deleted. Choose another input.`}
            onFocus={(event) => event.target.select()}
            onChange={(next) => next !== item && put(index, next)}
          />
          {showAliases && alias !== graph.nameOf(item) && (
            <Text size="sm" c="dimmed" lh="36px" truncate maw="45%">
              in the code: {alias}
            </Text>
          )}
          {most > 1 && (!kind.inputLabels || index >= least) && (
            <RemoveButton
              label={`Remove input ${alias}`}
              onClick={() => onChange(without(inputs, index), without(origins, index))}
            />
          )}
        </FieldRow>
      ))}
      {graph.editable && inputs.length < most && (
        <FieldRow key={`new ${inputs.length}`}>
          {role(inputs.length)}
          <Select
            flex={1}
            aria-label="Add input"
            placeholder={
              inputs.length < least
                ? `Choose ${inputs.length ? "another" : "a"} dataset`
                : kind.inputLabels
                  ? "Optional: another dataset"
                  : "Add an input…"
            }
            searchable
            autoFocus={inputs.length < least}
            data={data}
            value={null}
            onChange={(item) => put(inputs.length, item)}
          />
        </FieldRow>
      )}
    </Section>
  );
}
