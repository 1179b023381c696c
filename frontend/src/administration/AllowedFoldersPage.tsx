import { Badge, Button, Group, Paper, Select, Table, Text, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { FolderLock } from "lucide-react";
import { useState } from "react";
import { api, ok } from "../api/client";
import type { Schemas } from "../api/types";
import { FormDialog } from "../shell/FormDialog";
import { ErrorNotice } from "../shell/Notice";
import { Placeholder } from "../shell/Placeholder";
import { AdministrationPage } from "./AdministrationPage";
import { useProjectChoices } from "./AllowedProjects";

type Grant = Schemas["FolderGrant"];

export function AllowedFoldersPage() {
  return (
    <AdministrationPage
      title="Allowed folders"
      about="Sources can read the server's files only in these folders and below them. A link that leads elsewhere is refused."
    >
      <Folders />
    </AdministrationPage>
  );
}

function Folders() {
  const [path, setPath] = useState("");
  const [project, setProject] = useState<string | null>(null);
  const choices = useProjectChoices();
  const [revoking, setRevoking] = useState<Grant | null>(null);
  const list = useQuery({
    queryKey: ["allowed-folders"],
    queryFn: () => ok(api.GET("/api/v1/allowed-folders/")),
  });
  const allow = useMutation({
    mutationFn: () =>
      ok(api.POST("/api/v1/allowed-folders/", { body: { path: path.trim(), project } })),
    onSuccess: () => {
      setPath("");
      return list.refetch();
    },
  });
  return (
    <>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          allow.mutate();
        }}
      >
        <TextInput
          label="Folder on the server"
          placeholder="/srv/data"
          spellCheck={false}
          error={allow.error?.message}
          value={path}
          onChange={(event) => {
            setPath(event.target.value);
            allow.reset();
          }}
          styles={{ wrapper: { flex: 1 } }}
          inputContainer={(input) => (
            <Group gap="xs" align="start">
              {input}
              <Select
                aria-label="Projects that may read it"
                w={220}
                searchable
                allowDeselect={false}
                data={[{ value: "", label: "For all projects" }, ...choices]}
                value={project ?? ""}
                onChange={(key) => setProject(key || null)}
              />
              <Button type="submit" disabled={!path.trim()} loading={allow.isPending}>
                Allow folder
              </Button>
            </Group>
          )}
        />
      </form>
      <ErrorNotice error={list.error} />
      {list.data?.folders.length === 0 && (
        <Placeholder
          icon={FolderLock}
          title="No folder is allowed yet"
          text="Uploads work without one."
        />
      )}
      {!!list.data?.folders.length && (
        <Paper withBorder radius="lg" px="sm">
          <Table verticalSpacing="sm">
            <Table.Tbody>
              {list.data.folders.map((each) => (
                <Row key={`${each.project} ${each.path}`} grant={each} onRevoke={setRevoking} />
              ))}
            </Table.Tbody>
          </Table>
        </Paper>
      )}
      {revoking && (
        <RevokeDialog grant={revoking} onRevoked={list.refetch} onClose={() => setRevoking(null)} />
      )}
    </>
  );
}

function Row({ grant, onRevoke }: { grant: Grant; onRevoke: (grant: Grant) => void }) {
  const { path, project, exists } = grant;
  return (
    <Table.Tr>
      <Table.Td>
        <Text fw={550} style={{ overflowWrap: "anywhere" }}>
          {path}
        </Text>
        <Text c="dimmed" fz="sm">
          {project ? `Only ${project}` : "All projects"}
        </Text>
      </Table.Td>
      <Table.Td w={200}>
        <Group gap="sm" justify="end" wrap="nowrap">
          {!exists && (
            <Badge variant="light" color="orange" tt="none">
              Not found
            </Badge>
          )}
          <Button
            size="xs"
            variant="default"
            c="red"
            aria-label={`Revoke ${path}${project ? ` for ${project}` : ""}`}
            onClick={() => onRevoke(grant)}
          >
            Revoke
          </Button>
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}

function RevokeDialog(props: { grant: Grant; onRevoked: () => Promise<unknown>; onClose(): void }) {
  const { path, project } = props.grant;
  const revoke = useMutation({
    mutationFn: () =>
      ok(api.DELETE("/api/v1/allowed-folders/", { params: { query: { path, project } } })),
    onSuccess: () => props.onRevoked().then(props.onClose),
  });
  return (
    <FormDialog
      title="Revoke this folder?"
      submit="Revoke folder"
      danger
      busy={revoke.isPending}
      error={revoke.error}
      onSubmit={revoke.mutate}
      onClose={props.onClose}
    >
      <Text style={{ overflowWrap: "anywhere" }}>
        Sources {project ? `of ${project} ` : ""}that read from <b>{path}</b> stop working, unless
        another allowed folder covers them. What was built from them is kept.
      </Text>
    </FormDialog>
  );
}
