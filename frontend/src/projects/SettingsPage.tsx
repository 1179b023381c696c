import {
  Button,
  Code,
  Group,
  Paper,
  Select,
  Stack,
  Text,
  Textarea,
  TextInput,
  Title,
} from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Archive, Copy, Download, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { Members } from "../access/Members";
import { Editable, ForEditors } from "../access/readOnly";
import { api, ok } from "../api/client";
import { DraftNotice } from "../flow/DraftNotice";
import { useGraph } from "../flow/queries";
import { useDraft } from "../flow/useDraft";
import { ProjectEngine } from "../recipes/engines";
import { RetentionSettings } from "../retention/RetentionSettings";
import { FormDialog } from "../shell/FormDialog";
import { same } from "../shell/lists";
import { ErrorNotice } from "../shell/Notice";
import { notify } from "../shell/notify";
import { SAVED, UnsavedGuard } from "../shell/UnsavedGuard";
import { DuplicateProject } from "./DuplicateProject";
import { ExportProject } from "./ExportProject";
import { VariablesEditor } from "./VariablesEditor";
import { fromRows, nameProblem, toRows, valueProblem } from "./variables";

function edits(before: Record<string, unknown>, after: Record<string, unknown>) {
  return Object.fromEntries(
    Object.entries(after).filter(([name, value]) => !same(value, before[name])),
  );
}

type Values = Record<string, unknown>;

/** Whether two versions of `base` have each changed or removed the same entry. */
function overlap(base: Values, mine: Values, theirs: Values) {
  const differs = (values: Values, name: string) => !same(values[name], base[name]);
  return Object.keys({ ...base, ...mine }).some(
    (name) => differs(mine, name) && differs(theirs, name),
  );
}

export function SettingsPage() {
  const { key, settings, snapshot } = useGraph();
  const stored = { ...settings, variables: toRows(settings.variables) };
  const { draft, original, setDraft, dirty, save, discard, error, busy, standing } = useDraft(
    stored,
    [null],
  );
  const [dialog, setDialog] = useState<"export" | "duplicate" | "delete" | null>(null);
  const opened = { project: { key, name: settings.name }, onClose: () => setDialog(null) };
  const rows = draft.variables.filter((row) => row.name || row.text);
  const invalid =
    !draft.name.trim() || rows.some((row) => nameProblem(row, rows) ?? valueProblem(row));

  async function submit() {
    // Only what was edited here is sent, so that another tab's variables and fields survive.
    const [before, after] = [fromRows(original.variables), fromRows(rows)];
    const variables = Object.entries({ ...settings.variables, ...edits(before, after) }).filter(
      ([name]) => Object.hasOwn(after, name) || !Object.hasOwn(before, name),
    );
    const fields = edits({ ...original, variables: before }, { ...draft, variables: after });
    if (fields.variables) fields.variables = Object.fromEntries(variables);
    const operations = [{ op: "update_project" as const, fields }];
    const merged =
      !overlap(before, after, settings.variables) &&
      !overlap(
        { ...original, variables: null },
        { ...draft, variables: null },
        { ...settings, variables: null },
      );
    const summary = "Change the project's settings";
    if (await save({ summary, operations }, merged)) notify("Saved");
  }

  return (
    <div className="page">
      <title>Settings · Flow Studio</title>
      <Stack maw={820} mx="auto">
        <Group gap="xs" className="page-head">
          <Title mr="auto">Settings</Title>
          <ForEditors>
            {dirty && (
              <Button variant="default" onClick={discard}>
                Discard
              </Button>
            )}
            <Button onClick={submit} disabled={!dirty || invalid} loading={busy}>
              Save
            </Button>
          </ForEditors>
        </Group>
        <DraftNotice standing={standing} onDiscard={discard} onSave={submit} />
        <ErrorNotice error={error} />
        <Editable>
          <Section title="Variables">
            <Text c="dimmed" size="sm">
              Write <Code>{"${name}"}</Code> in a query or a filter. Changing a variable outdates
              only what uses it.
            </Text>
            <VariablesEditor
              rows={draft.variables}
              saved={Object.keys(settings.variables)}
              onChange={(variables) => setDraft({ ...draft, variables })}
            />
          </Section>
          <Section title="Project">
            <Group grow align="start">
              <TextInput
                label="Name"
                description={`Its key is ${key}.`}
                value={draft.name}
                onChange={(event) => setDraft({ ...draft, name: event.target.value })}
              />
              <Select
                label="Time zone"
                description="Changing it outdates every built dataset."
                searchable
                data={[
                  ...new Set(["UTC", settings.timezone, ...Intl.supportedValuesOf("timeZone")]),
                ]}
                value={draft.timezone}
                onChange={(timezone) => timezone && setDraft({ ...draft, timezone })}
              />
            </Group>
            <ProjectEngine
              value={draft.engine}
              onChange={(engine) => setDraft({ ...draft, engine })}
            />
            <Textarea
              label="Description"
              value={draft.description}
              onChange={(event) => setDraft({ ...draft, description: event.target.value })}
            />
          </Section>
        </Editable>
        <Section title="Members">
          <Members />
        </Section>
        <Section title="Retention">
          <RetentionSettings />
        </Section>
        <Group gap="xs">
          <Button
            variant="default"
            leftSection={<Archive size={15} />}
            onClick={() => setDialog("export")}
          >
            Export…
          </Button>
          <Button
            variant="default"
            leftSection={<Copy size={15} />}
            onClick={() => setDialog("duplicate")}
          >
            Duplicate…
          </Button>
          <Button
            component="a"
            href={`/api/v1/projects/${key}/flow-file/`}
            download
            variant="default"
            leftSection={<Download size={15} />}
          >
            Download the flow file
          </Button>
          {snapshot.role === "owner" && (
            <Button
              variant="default"
              c="red"
              ml="auto"
              leftSection={<Trash2 size={15} />}
              onClick={() => setDialog("delete")}
            >
              Delete project…
            </Button>
          )}
        </Group>
      </Stack>
      <UnsavedGuard dirty={dirty} />
      {dialog === "export" && <ExportProject {...opened} />}
      {dialog === "duplicate" && <DuplicateProject {...opened} />}
      {dialog === "delete" && <DeleteProject onClose={opened.onClose} />}
    </div>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Paper component="section" withBorder radius="lg" p="lg">
      <Stack gap="sm">
        <Title order={2}>{title}</Title>
        {children}
      </Stack>
    </Paper>
  );
}

function DeleteProject({ onClose }: { onClose: () => void }) {
  const { key, settings } = useGraph();
  const navigate = useNavigate();
  const [typed, setTyped] = useState("");
  const remove = useMutation({
    mutationFn: () => ok(api.DELETE("/api/v1/projects/{key}/", { params: { path: { key } } })),
    onSuccess: () => navigate("/", { state: SAVED }),
  });
  return (
    <FormDialog
      title={`Delete ${settings.name}?`}
      submit="Delete for good"
      danger
      disabled={typed !== key}
      onSubmit={remove.mutate}
      onClose={onClose}
      error={remove.error}
      busy={remove.isPending}
    >
      <Text>Its Flow, uploaded files, built data and jobs are deleted. This cannot be undone.</Text>
      <TextInput
        label={`Type ${key} to confirm`}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        data-autofocus
      />
    </FormDialog>
  );
}
