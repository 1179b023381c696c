import { Checkbox, Stack } from "@mantine/core";
import { useState } from "react";
import type { SourceDraft } from "../api/types";
import { type Dimension, dimensionsError, namesOf, partitioningBy } from "../settings/dimensions";
import { FoundPartitions, UnmatchedFiles } from "../settings/FoundPartitions";
import { PatternField } from "../settings/PatternField";
import { dimensionsOf, patternError } from "../settings/patterns";
import { useTrial } from "../settings/trial";
import { count } from "../shell/format";

/**
 * Offers to partition files whose paths suggest it. Gives the source and the partitioning to save,
 * which are `settled` once they are known to work, and the fields to show.
 */
export function usePatternOffer<S extends SourceDraft>(files: S | null) {
  const offered = useTrial(files && { source: files, suggest: true });
  const suggestion = offered.trial?.suggestions[0];
  const [answer, setAnswer] = useState<boolean>();
  const [typed, setTyped] = useState<{ pattern: string; dimensions: Dimension[] }>();
  const pattern = typed?.pattern ?? suggestion?.pattern ?? "";
  const dimensions = typed?.dimensions ?? suggestion?.partitioning.dimensions ?? [];
  const inDatedFolders = /%Y.*\//.test(suggestion?.pattern ?? "");
  const on = !!files && !!suggestion && (answer ?? inDatedFolders);
  const source = on
    ? { ...files, pattern, ...(suggestion.path && { path: suggestion.path }) }
    : files;
  const partitioning = on ? partitioningBy(dimensions) : null;
  const unfinished =
    on && (patternError(pattern, dimensions) ?? dimensionsError(dimensions, false));
  const tried = useTrial(on && !unfinished && !offered.stale ? { source, partitioning } : null);
  const { trial } = tried;
  const problem = (tried.error ?? trial?.problem)?.message;
  const error = unfinished || problem || (trial?.total === 0 && "No file matches it.") || undefined;
  const fault = tried.stale ? undefined : error;
  const fields = suggestion && (
    <Stack gap="xs">
      <Checkbox
        label={`Partition it by ${namesOf(dimensions) || "a pattern"}, from the files' names`}
        description={
          on && trial?.total
            ? `${count(trial.total, "partition")}. A build then reads only those that are new or have changed`
            : "A build then reads only the files that are new or have changed"
        }
        checked={on}
        onChange={(event) => setAnswer(event.target.checked)}
      />
      {on && (
        <>
          <PatternField
            value={pattern}
            error={fault}
            onChange={(next) =>
              setTyped({ pattern: next, dimensions: dimensionsOf(next, pattern, dimensions) })
            }
          />
          {trial?.partitions && (
            <FoundPartitions partitions={trial.partitions} total={trial.total ?? 0} height={116} />
          )}
          <UnmatchedFiles files={trial?.unmatched ?? []} />
        </>
      )}
    </Stack>
  );
  const settled = !offered.stale && !tried.stale && !error;
  return { source, partitioning, fields, settled, error: fault };
}
