import { Button, Group, SimpleGrid, TextInput, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Plus, Upload, Workflow } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { useMe } from "../accounts/useMe";
import { api, ok } from "../api/client";
import { FormDialog } from "../shell/FormDialog";
import { Header } from "../shell/Header";
import { ErrorNotice } from "../shell/Notice";
import { Placeholder } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { ImportProject } from "./ImportProject";
import { KEY_HINT, keyFrom, useProjects } from "./known";
import { ProjectCard } from "./ProjectCard";

export function ProjectList() {
  const { data, error } = useProjects();
  const { data: me } = useMe();
  const [creating, setCreating] = useState(false);
  const [importing, setImporting] = useState(false);
  return (
    <>
      <title>Projects · Flow Studio</title>
      <Header />
      <main className="page">
        <Group gap="xs" mb="lg">
          <Title mr="auto">Projects</Title>
          <Button
            variant="default"
            leftSection={<Upload size={16} />}
            onClick={() => setImporting(true)}
          >
            Import…
          </Button>
          <Button leftSection={<Plus size={16} />} onClick={() => setCreating(true)}>
            New project
          </Button>
        </Group>
        <ErrorNotice error={error} />
        {data?.projects.length === 0 && (
          <Placeholder
            icon={Workflow}
            title="No projects yet"
            text={`A project holds one Flow. Create one, then drop a file on its canvas.${me && !me.administrator ? ` To work in someone else's, ask its owner to add ${me.username} as a member.` : ""}`}
          />
        )}
        <SimpleGrid cols={{ base: 1, sm: 2, md: 3 }}>
          {data?.projects.map((project) => (
            <ProjectCard key={project.key} project={project} />
          ))}
        </SimpleGrid>
      </main>
      {creating && <NewProject onClose={() => setCreating(false)} />}
      {importing && <ImportProject onClose={() => setImporting(false)} />}
    </>
  );
}

function NewProject({ onClose }: { onClose: () => void }) {
  const navigate = useNavigate();
  const [name, setName] = useState("");
  const [typedKey, setTypedKey] = useState<string | null>(null);
  const key = typedKey ?? keyFrom(name);
  const create = useMutation({
    mutationFn: () => ok(api.POST("/api/v1/projects/", { body: { key, name: name.trim() } })),
    onSuccess: (project) => navigate(paths.flow(project.key)),
  });
  return (
    <FormDialog
      title="New project"
      submit="Create"
      onSubmit={create.mutate}
      onClose={onClose}
      error={create.error}
      busy={create.isPending}
      disabled={!name.trim() || !key}
    >
      <TextInput
        label="Name"
        value={name}
        onChange={(e) => setName(e.target.value)}
        data-autofocus
      />
      <TextInput
        label="Key"
        description={KEY_HINT}
        value={key}
        onChange={(event) => setTypedKey(event.target.value)}
      />
    </FormDialog>
  );
}
