import { Select, Text } from "@mantine/core";
import type { Input } from "../api/types";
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

export function InputsField({ kind, inputs, outputs, onChange, showAliases }: Props) {
  const graph = useGraph();
  const [least, most] = kind.inputs;
  const cyclic = new Set([...outputs, ...graph.downstream(outputs)]);
  const data = graph.ofKinds(kind.reads).map(({ id, name, kind }) => ({
    value: id,
    label: cyclic.has(id)
      ? `${name} (would make a cycle)`
      : kind === "dataset"
        ? name
        : `${name} (${kind})`,
    disabled: cyclic.has(id),
  }));
  const origins = inputs.map((_, index) => index);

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
          {most > 1 && (
            <RemoveButton
              label={`Remove input ${alias}`}
              onClick={() => onChange(without(inputs, index), without(origins, index))}
            />
          )}
        </FieldRow>
      ))}
      {inputs.length < most && (
        <Select
          key={`new ${inputs.length}`}
          aria-label="Add input"
          placeholder={
            inputs.length < least
              ? `Choose ${inputs.length ? "another" : "a"} dataset`
              : "Add an input…"
          }
          searchable
          autoFocus={inputs.length < least}
          data={data}
          value={null}
          onChange={(item) => put(inputs.length, item)}
        />
      )}
    </Section>
  );
}
