import { Button, Card, Group, SimpleGrid, Text, TextInput, Title } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus, Workflow } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { api, ok } from "../api/client";
import { FormDialog } from "../shell/FormDialog";
import { count, when } from "../shell/format";
import { Header } from "../shell/Header";
import { ErrorNotice } from "../shell/Notice";
import { Placeholder } from "../shell/Placeholder";
import { paths } from "../shell/paths";

export function useProjects() {
  return useQuery({ queryKey: ["projects"], queryFn: () => ok(api.GET("/api/v1/projects/")) });
}

export function ProjectList() {
  const { data, error } = useProjects();
  const [creating, setCreating] = useState(false);
  return (
    <>
      <title>Projects · Flow Studio</title>
      <Header />
      <main className="page">
        <Group justify="space-between" mb="lg">
          <Title>Projects</Title>
          <Button leftSection={<Plus size={16} />} onClick={() => setCreating(true)}>
            New project
          </Button>
        </Group>
        <ErrorNotice error={error} />
        {data?.projects.length === 0 && (
          <Placeholder
            icon={Workflow}
            title="No projects yet"
            text="A project holds one Flow. Create one, then drop a file on its canvas."
          />
        )}
        <SimpleGrid cols={{ base: 1, sm: 2, md: 3 }}>
          {data?.projects.map((project) => (
            <Card
              key={project.key}
              component={Link}
              to={paths.flow(project.key)}
              className="project-card"
              withBorder
              radius="lg"
              padding="lg"
              mih={160}
            >
              <Group gap={10} wrap="nowrap" mb={6}>
                <Workflow size={18} color="var(--accent)" style={{ flex: "none" }} />
                <Title order={2} className="ellipsis">
                  {project.name}
                </Title>
              </Group>
              <Text c="dimmed" size="sm" lineClamp={2}>
                {project.description}
              </Text>
              <Text size="sm" mt="auto" pt="sm">
                {count(project.datasets, "dataset")} · {count(project.recipes, "recipe")}
              </Text>
              <Text c="dimmed" size="xs">
                Edited {when(project.edited_at)}
              </Text>
            </Card>
          ))}
        </SimpleGrid>
      </main>
      {creating && <NewProject onClose={() => setCreating(false)} />}
    </>
  );
}

function keyFrom(name: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (plain.match(/[a-z0-9]+/g) ?? []).join("_").slice(0, 50);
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
        description="Stands for the project in addresses and commands. It cannot change later."
        value={key}
        onChange={(event) => setTypedKey(event.target.value)}
      />
    </FormDialog>
  );
}
