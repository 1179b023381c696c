import { Button, MultiSelect, Radio, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Globe, Lock } from "lucide-react";
import { useState } from "react";
import { api, ok } from "../api/client";
import { useProjects } from "../projects/known";
import { FormDialog } from "../shell/FormDialog";

interface Props {
  of: "connections" | "channels";
  name: string;
}

export function useProjectChoices() {
  const projects = useProjects().data?.projects ?? [];
  return projects.map(({ key, name }) => ({ value: key, label: `${name} (${key})` }));
}

function inWords(keys: string[] | null) {
  if (keys === null) return "All projects";
  if (keys.length > 1) return `${keys.length} projects`;
  return keys.length ? `Only ${keys[0]}` : "No project";
}

/** Tells which projects may use a connection or a channel, and lets one choose them. */
export function AllowedProjects({ of, name }: Props) {
  const [open, setOpen] = useState(false);
  const { data, error, refetch } = useQuery({
    queryKey: ["allowed-projects", of, name],
    queryFn: () => ok(api.GET(`/api/v1/${of}/{name}/projects/`, { params: { path: { name } } })),
    gcTime: 0,
  });
  if (!data) return error && <Text fz="sm">{error.message}</Text>;
  const Icon = data.projects ? Lock : Globe;
  return (
    <>
      <Button
        size="xs"
        variant="default"
        maw="100%"
        leftSection={<Icon size={13} />}
        aria-label={`${inWords(data.projects)} may use ${name}`}
        onClick={() => setOpen(true)}
      >
        <Text span inherit truncate>
          {inWords(data.projects)}
        </Text>
      </Button>
      {open && (
        <Choice
          of={of}
          name={name}
          saved={data.projects}
          onSaved={refetch}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}

interface ChoiceProps extends Props {
  saved: string[] | null;
  onSaved: () => Promise<unknown>;
  onClose: () => void;
}

function Choice({ of, name, saved, onSaved, onClose }: ChoiceProps) {
  const [all, setAll] = useState(saved === null);
  const [keys, setKeys] = useState(saved ?? []);
  const choices = useProjectChoices();
  const save = useMutation({
    mutationFn: () => {
      const options = { params: { path: { name } }, body: { projects: all ? null : keys } };
      return ok(api.PUT(`/api/v1/${of}/{name}/projects/`, options));
    },
    onSuccess: () => onSaved().then(onClose),
  });
  return (
    <FormDialog
      title={`Who may use ${name}?`}
      submit="Save"
      busy={save.isPending}
      error={save.error}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <Radio.Group
        aria-label="Who may use it"
        value={all ? "all" : "some"}
        onChange={(value) => setAll(value === "all")}
      >
        <Stack gap="sm">
          <Radio
            value="all"
            label="All projects"
            description="Everyone with an account can use it, since anyone can create a project."
          />
          <Radio
            value="some"
            label="Only some projects"
            description="It stops working in all others, and in copies of these."
          />
        </Stack>
      </Radio.Group>
      {!all && (
        <MultiSelect
          label="Projects"
          placeholder={keys.length ? undefined : "None yet"}
          searchable
          hidePickedOptions
          data={choices}
          value={keys}
          onChange={setKeys}
        />
      )}
    </FormDialog>
  );
}
