import { Button, Checkbox, Group, Loader, SegmentedControl, Switch, Text } from "@mantine/core";
import { Check, Sparkles } from "lucide-react";
import type { Item, Source } from "../api/types";
import { same } from "../shell/lists";
import { Card } from "./Card";
import { DimensionsEditor } from "./DimensionsEditor";
import { type Dimension, MOST_DIMENSIONS, newDimension, usableName } from "./dimensions";
import { PatternField } from "./PatternField";
import { dimensionsOf, hasTokens, patternOf, withNames } from "./patterns";
import type { Suggestion } from "./trial";
import type { SettingsEditing } from "./useSettings";

function withPattern(source: Source, pattern: string | null, path?: string | null): Source {
  if (source.type === "sql") return source;
  if (source.type !== "files") return { ...source, pattern };
  // Without a pattern, a marker with tokens would name a file that never comes.
  const lost = source.pattern !== null && pattern === null && hasTokens(source.marker ?? "");
  return { ...source, pattern, path: path ?? source.path, marker: lost ? null : source.marker };
}

export function PartitioningFields({ item, editing }: { item: Item; editing: SettingsEditing }) {
  const { draft, original, set, columns, suggestions, trial, stale } = editing;
  const { source, partitioning, redispatch } = draft;
  const dimensions = partitioning?.dimensions ?? [];
  const pattern = patternOf(source);
  const problem = stale ? null : trial?.problem;

  function put(next: Dimension[], nextPattern: string | null = null, path?: string | null) {
    set({
      partitioning: { missing_as_empty: false, ...partitioning, dimensions: next },
      source: source && withPattern(source, nextPattern, path),
      redispatch: redispatch === null ? null : redispatch || !partitioning,
    });
  }

  function isTaken(suggestion: Suggestion): boolean {
    const offered = suggestion.partitioning.dimensions;
    if (suggestion.pattern) return suggestion.pattern === pattern;
    const [{ column, period }] = offered as [Dimension];
    if (!column) return same(offered, dimensions);
    const splits = (each: Dimension) => (each.column ?? each.name) === column;
    return !!columns && dimensions.some((each) => splits(each) && each.period === period);
  }

  /** A column joins those that are chosen, in place of another period. */
  function take({ partitioning: offered, pattern, path }: Suggestion) {
    const [first] = offered.dimensions as [Dimension];
    if (!first.column || !columns) return put(offered.dimensions, pattern, path);
    const kept = dimensions.filter((each) => each.name && !(each.period && first.period));
    const added = { ...first, name: usableName(first.name, kept) };
    put((first.period ? [added, ...kept] : [...kept, added]).slice(0, MOST_DIMENSIONS));
  }

  function turn(on: boolean) {
    if (!on) {
      const whole = source && withPattern(source, null);
      set({ partitioning: null, source: whole, redispatch: redispatch && false });
    } else if (original.partitioning) {
      set({ ...original, source: source && withPattern(source, patternOf(original.source)) });
    } else if (suggestions[0]) take(suggestions[0]);
    else put([newDimension([], redispatch === null ? columns : (editing.input?.schema ?? []))]);
  }

  function chooseWay(way: string) {
    const offered = suggestions.find((each) => !!each.pattern === (way === "pattern"));
    if (original.partitioning && !!patternOf(original.source) === (way === "pattern")) {
      put(original.partitioning.dimensions, patternOf(original.source));
    } else if (offered) put(offered.partitioning.dimensions, offered.pattern, offered.path);
    else if (way === "pattern") put([], "");
    else put([newDimension([], item.schema ?? [])]);
  }

  function changeDimensions(next: Dimension[]) {
    if (!source || source.type === "sql" || !partitioning || pattern === null) return put(next);
    const renamed = (text: string) => withNames(text, dimensions, next);
    const marker = source.type === "files" && source.marker && { marker: renamed(source.marker) };
    set({
      partitioning: { ...partitioning, dimensions: next },
      source: { ...source, ...marker, pattern: renamed(pattern) },
    });
  }

  return (
    <Card
      title="Partitioning"
      aside={
        <Switch
          label="Partitioned"
          labelPosition="left"
          checked={!!partitioning}
          onChange={(event) => turn(event.target.checked)}
        />
      }
    >
      {!partitioning && (
        <Text size="sm" c="dimmed">
          Cut the {item.kind} into parts, such as one for each day. A build then runs only for the
          parts that are new or have changed.
        </Text>
      )}
      {editing.suggesting && (
        <Group gap="xs" c="dimmed" fz="sm" h={26}>
          <Loader size={14} /> Looking for ways to partition it…
        </Group>
      )}
      {suggestions.length > 0 && (
        <Group gap={6} role="group" aria-label="Suggestions">
          <Text size="xs" c="dimmed">
            Suggested
          </Text>
          {suggestions.map((each) => {
            const taken = isTaken(each);
            return (
              <Button
                key={each.label}
                size="compact-sm"
                radius="xl"
                variant={taken ? "light" : "default"}
                aria-pressed={taken}
                leftSection={taken ? <Check size={13} /> : <Sparkles size={13} />}
                onClick={() => taken || take(each)}
              >
                {each.label}
              </Button>
            );
          })}
        </Group>
      )}
      {partitioning && (
        <>
          {source && source.type !== "sql" && (
            <SegmentedControl
              aria-label="Where the partitions come from"
              data={[
                { value: "pattern", label: "By the files' paths" },
                { value: "column", label: "By columns" },
              ]}
              value={pattern === null ? "column" : "pattern"}
              onChange={chooseWay}
            />
          )}
          {pattern !== null && (
            <PatternField
              value={pattern}
              example={editing.detection?.files[0] ?? trial?.unmatched[0]}
              error={problem?.field === "source.pattern" ? problem.message : undefined}
              onChange={(next) => put(dimensionsOf(next, pattern, dimensions), next)}
            />
          )}
          {redispatch !== null && (
            <Checkbox
              label={`Split the rows of ${editing.input?.name} by columns (redispatch)`}
              description="Otherwise each partition is a copy of the whole input"
              checked={redispatch}
              onChange={(event) => set({ redispatch: event.target.checked })}
            />
          )}
          <DimensionsEditor
            value={dimensions}
            onChange={changeDimensions}
            columns={columns}
            fixed={pattern !== null}
            error={problem?.field === "partitioning" ? problem.message : undefined}
          />
          <Checkbox
            label="Treat missing partitions as empty"
            description="Otherwise a build that needs a missing partition is refused. Changing this outdates what reads it."
            checked={partitioning.missing_as_empty}
            onChange={(event) =>
              set({ partitioning: { ...partitioning, missing_as_empty: event.target.checked } })
            }
          />
        </>
      )}
    </Card>
  );
}
