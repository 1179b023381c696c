import { Button, Checkbox, Group, NumberInput, Table, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { keys, refresh } from "../api/queryClient";
import { useGraph } from "../flow/queries";
import { FormDialog } from "../shell/FormDialog";
import { ErrorNotice, Notice } from "../shell/Notice";
import { notify } from "../shell/notify";
import { keepsLess, period, type Retention, useRetention } from "./retention";

const MOST_DAYS = 36_500;
const MOST_VERSIONS = 100_000;

export function RetentionSettings() {
  const { data: rules, error } = useRetention();
  const { key } = useGraph();
  const { data: project } = useQuery({
    queryKey: keys.derived(key, "info"),
    queryFn: () => ok(api.GET("/api/v1/projects/{key}/", { params: { path: { key } } })),
  });
  const owns = project?.role === "owner";
  const [editing, setEditing] = useState(false);
  if (!rules) return <ErrorNotice error={error} />;
  const { version_days: days, version_count: last } = rules;
  const least = days !== null && last ? `, and the latest ${last} at any age` : "";
  const unless = (always: boolean) => (always ? period(null) : "As other versions");
  const rows = [
    ["Earlier versions", `${period(days)}${days ? " after they were replaced" : ""}${least}`],
    ["Versions of models", unless(rules.keep_models)],
    ["Versions made by hand or in a notebook", unless(rules.keep_handmade)],
    ["Jobs, scenario runs and check results", period(rules.job_days)],
    ["Logs of jobs", period(rules.log_days)],
  ];
  return (
    <>
      <Group justify="space-between" wrap="nowrap">
        <Text c="dimmed" size="sm">
          How long the project keeps what is no longer current. Current data is never removed.
          {project && !owns && " Only an owner can change this."}
        </Text>
        {owns && (
          <Button variant="default" flex="none" onClick={() => setEditing(true)}>
            Change retention…
          </Button>
        )}
      </Group>
      <Table>
        <Table.Tbody>
          {rows.map(([what, kept]) => (
            <Table.Tr key={what}>
              <Table.Th scope="row" fw={500} pl={0}>
                {what}
              </Table.Th>
              <Table.Td>{kept}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {editing && <RetentionDialog rules={rules} onClose={() => setEditing(false)} />}
    </>
  );
}

/** A number is text while its field is empty. */
type Draft = { [Name in keyof Retention]: Retention[Name] | string };

function problemOf(value: Draft[keyof Draft], most: number): string | undefined {
  const fits = typeof value !== "string" && Number(value) <= most;
  return fits ? undefined : `Enter 0 to ${most.toLocaleString("en")}.`;
}

function RetentionDialog({ rules, onClose }: { rules: Retention; onClose: () => void }) {
  const { key } = useGraph();
  const [original] = useState(rules);
  const [draft, setDraft] = useState<Draft>(rules);
  // Only what was edited here is sent, so that another owner's changes survive.
  const body = Object.fromEntries(
    Object.entries(draft).filter(([name, value]) => value !== original[name as keyof Retention]),
  );
  const save = useMutation({
    mutationFn: () =>
      ok(api.PATCH("/api/v1/projects/{key}/retention/", { params: { path: { key } }, body })),
    onSuccess() {
      refresh(keys.derived(key, "retention"));
      notify("Saved");
      onClose();
    },
  });
  const invalid =
    !!problemOf(draft.version_count, MOST_VERSIONS) ||
    [draft.version_days, draft.job_days, draft.log_days].some((e) => problemOf(e, MOST_DAYS));
  const less = !invalid && keepsLess(original, draft as Retention);
  const forEver = draft.version_days === null;
  const whole = { allowDecimal: false, allowNegative: false, min: 0, w: 300 };
  const typed = (value: number | string) => (value === "" ? value : Number(value));

  const days = (name: "version_days" | "job_days" | "log_days", label: string, what: string) => (
    <Group align="start" wrap="nowrap">
      <NumberInput
        {...whole}
        label={label}
        disabled={draft[name] === null}
        value={draft[name] ?? ""}
        error={problemOf(draft[name], MOST_DAYS)}
        onChange={(value) => setDraft({ ...draft, [name]: typed(value) })}
      />
      <Checkbox
        mt={32}
        label="For ever"
        aria-label={`Keep ${what} for ever`}
        checked={draft[name] === null}
        onChange={({ target }) =>
          setDraft({ ...draft, [name]: target.checked ? null : (original[name] ?? "") })
        }
      />
    </Group>
  );
  const flag = (name: "keep_models" | "keep_handmade", label: string) => (
    <Checkbox
      label={label}
      disabled={forEver}
      checked={!!draft[name]}
      onChange={({ target }) => setDraft({ ...draft, [name]: target.checked })}
    />
  );
  return (
    <FormDialog
      title="Retention"
      submit="Save"
      size={480}
      danger={less}
      disabled={invalid}
      dirty={Object.keys(body).length > 0}
      busy={save.isPending}
      error={save.error}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {days("version_days", "Days to keep a version after it is replaced", "versions")}
      <NumberInput
        {...whole}
        label="Earlier versions to keep at any age"
        disabled={forEver}
        value={draft.version_count}
        error={problemOf(draft.version_count, MOST_VERSIONS)}
        onChange={(value) => setDraft({ ...draft, version_count: typed(value) })}
      />
      {flag("keep_models", "Keep all versions of models")}
      {flag("keep_handmade", "Keep all versions made by hand or in a notebook")}
      {days("job_days", "Days to keep jobs, runs and check results", "jobs")}
      {days("log_days", "Days to keep logs", "logs")}
      {less && (
        <Notice tone="warning" title="This keeps less than before">
          What is now too old is removed within hours. Undo does not bring it back.
        </Notice>
      )}
    </FormDialog>
  );
}
