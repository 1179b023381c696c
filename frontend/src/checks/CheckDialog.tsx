import { Group, Loader, Select, Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { keys } from "../api/queryClient";
import type { Item, Schemas } from "../api/types";
import { update, useSave } from "../flow/editing";
import { useGraph } from "../flow/queries";
import { idLabel } from "../partitions/ids";
import { options, VariableHint } from "../recipes/form";
import { FormDialog } from "../shell/FormDialog";
import { count } from "../shell/format";
import { same } from "../shell/lists";
import { ErrorNotice, Notice } from "../shell/Notice";
import { CheckFields } from "./CheckFields";
import {
  type CheckType,
  checkOf,
  columnsOf,
  type DataCheck,
  type Draft,
  TYPES,
  type Wanted,
} from "./drafts";
import { Offenders } from "./Offenders";

interface Props {
  item: Item;
  /** As it was stored when the dialog opened. Nothing for a new one. */
  check?: DataCheck;
  initial: Draft;
  onClose: () => void;
}

function useTrial(item: Item, wanted: Wanted | string) {
  const { key } = useGraph();
  // Its name changes nothing that the trial finds.
  const text = typeof wanted === "string" ? "" : JSON.stringify({ ...wanted, name: "" });
  const [asked] = useDebouncedValue(text, 300);
  const params = { path: { key, item: item.id } };
  const { data, error, isFetching } = useQuery({
    queryKey: keys.derived(key, "data-check-trial", item.id, asked),
    queryFn: ({ signal }) => {
      const options = { params, body: { check: JSON.parse(asked) }, signal };
      return ok(api.POST("/api/v1/projects/{key}/items/{item}/data-check-preview/", options));
    },
    enabled: !!asked,
    placeholderData: keepPreviousData,
  });
  return { trial: text ? data : undefined, error, busy: !!text && (isFetching || asked !== text) };
}

export function CheckDialog({ item, check, initial, onClose }: Props) {
  const { revision } = useGraph();
  const { checks } = item;
  const [opened] = useState({ at: checks.indexOf(check as DataCheck), length: checks.length });
  const [draft, setDraft] = useState(initial);
  const set = (fields: Partial<Draft>) => setDraft({ ...draft, ...fields });
  const saving = useSave();
  const wanted = checkOf(draft, item.schema ?? []);
  const { trial, error, busy } = useTrial(item, wanted);
  const problem = trial?.problem;
  const errorAt = (field: string) =>
    `${problem?.field}.`.startsWith(`${field}.`) ? problem?.message : undefined;
  const isNew = !check;
  async function submit() {
    // It goes into the list as that is now, so only an edit of this very check is a conflict.
    const found = same(checks[opened.at], check)
      ? opened.at
      : checks.findIndex((each) => same(each, check));
    if (isNew || found >= 0) saving.rebase(revision);
    const replaced = checks.length === opened.length ? opened.at : checks.length;
    const position = isNew ? checks.length : found >= 0 ? found : replaced;
    const list = [...checks.slice(0, position), wanted, ...checks.slice(position + 1)];
    const summary = `${isNew ? "Add a data check to" : "Edit a data check of"} ${item.name}`;
    if (await saving.save({ summary, operations: [update(item.id, { checks: list })] })) onClose();
  }
  const perPartition = item.partitioning ? " Each partition is checked on its own." : "";
  return (
    <FormDialog
      title={isNew ? "Add a data check" : "Edit the data check"}
      submit="Save"
      size={1000}
      dirty={!same(draft, initial)}
      disabled={typeof wanted === "string" || (!!problem && !busy)}
      busy={saving.busy}
      error={saving.error}
      onSubmit={submit}
      onClose={onClose}
      aside={!["not_null", "unique", "present_in"].includes(draft.type) && <VariableHint />}
    >
      <Group align="stretch" wrap="nowrap" gap="xl">
        <Stack gap="sm" w={380} flex="none">
          <Select
            label="Type"
            description={TYPES[draft.type].hint + perPartition}
            inputWrapperOrder={["label", "input", "description"]}
            data={Object.entries(TYPES).map(([value, { label }]) => ({ value, label }))}
            maxDropdownHeight={300}
            value={draft.type}
            onChange={(type) => type && set({ type: type as CheckType })}
          />
          <CheckFields {...{ item, draft, set, errorAt }} />
          <Group grow align="start">
            <Select
              label="If it fails"
              data={options({ error: "Error", warning: "Warning" })}
              description={
                draft.level === "warning"
                  ? "The build goes on."
                  : item.source
                    ? "No build reads the data."
                    : "The previous data stays."
              }
              inputWrapperOrder={["label", "input", "description"]}
              value={draft.level}
              onChange={(level) => level && set({ level: level as Draft["level"] })}
            />
            <TextInput
              label="Name"
              placeholder="Optional"
              maxLength={200}
              value={draft.name}
              onChange={(event) => set({ name: event.target.value })}
            />
          </Group>
        </Stack>
        <Stack component="section" aria-label="Trial" aria-busy={busy} gap="xs" flex={1} miw={0}>
          <Group gap="xs" h={22}>
            <h3 className="caption">On the current data</h3>
            {busy && <Loader size={14} />}
          </Group>
          {typeof wanted === "string" ? (
            <Text size="sm" c="dimmed">
              {wanted}
            </Text>
          ) : error ? (
            <ErrorNotice error={error} />
          ) : (
            trial && <Trial trial={trial} marked={columnsOf(wanted)} />
          )}
        </Stack>
      </Group>
    </FormDialog>
  );
}

function Trial({ trial, marked }: { trial: Schemas["DataCheckTrial"]; marked: string[] }) {
  const { outcome, untried, partition, offenders, partitions, partitions_tried: tried } = trial;
  if (!outcome) {
    return (
      <Notice tone="plain" title="Not tried">
        {untried ?? "Correct the marked setting."}
      </Notice>
    );
  }
  const where = partition ? ` in ${idLabel(partition)}` : "";
  return (
    <>
      <Notice
        tone={outcome.passed ? "good" : outcome.level}
        title={outcome.passed ? "It passes" : `It fails${where}`}
      >
        {outcome.message}
        {tried < partitions && ` Tried on the last ${tried} of ${count(partitions, "partition")}.`}
      </Notice>
      {offenders && <Offenders {...{ offenders, marked }} height={260} />}
    </>
  );
}
