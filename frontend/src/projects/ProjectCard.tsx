import { ActionIcon, Card, Group, Menu, Text, Title } from "@mantine/core";
import { Archive, Copy, Ellipsis, Workflow } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { ROLES } from "../access/roles";
import type { Schemas } from "../api/types";
import { count, when } from "../shell/format";
import { paths } from "../shell/paths";
import { DuplicateProject } from "./DuplicateProject";
import { ExportProject } from "./ExportProject";

export function ProjectCard({ project }: { project: Schemas["ProjectInfo"] }) {
  const [dialog, setDialog] = useState<"export" | "duplicate" | null>(null);
  const opened = { project, onClose: () => setDialog(null) };
  return (
    <Card className="project-card" withBorder radius="lg" padding="lg" mih={160}>
      <Group gap={10} wrap="nowrap" mb={6}>
        <Workflow size={18} color="var(--accent)" style={{ flex: "none" }} />
        <Title order={2} className="ellipsis" flex={1}>
          <Link to={paths.flow(project.key)}>{project.name}</Link>
        </Title>
        <Menu position="bottom-end">
          <Menu.Target>
            <ActionIcon variant="subtle" color="gray" aria-label={`Actions for ${project.name}`}>
              <Ellipsis size={16} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Item leftSection={<Archive size={15} />} onClick={() => setDialog("export")}>
              Export…
            </Menu.Item>
            <Menu.Item leftSection={<Copy size={15} />} onClick={() => setDialog("duplicate")}>
              Duplicate…
            </Menu.Item>
          </Menu.Dropdown>
        </Menu>
      </Group>
      <Text c="dimmed" size="sm" lineClamp={2}>
        {project.description}
      </Text>
      <Text size="sm" mt="auto" pt="sm">
        {count(project.datasets, "dataset")} · {count(project.recipes, "recipe")}
      </Text>
      <Text c="dimmed" size="xs">
        {ROLES[project.role].label} · Edited {when(project.edited_at)}
      </Text>
      {dialog === "export" && <ExportProject {...opened} />}
      {dialog === "duplicate" && <DuplicateProject {...opened} />}
    </Card>
  );
}
