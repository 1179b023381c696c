import { ActionIcon, Anchor, Badge, Button, Group, Stack, Text, Title } from "@mantine/core";
import { Ellipsis } from "lucide-react";
import type { ReactNode } from "react";
import { ForEditors } from "../access/readOnly";
import { VIEW_ONLY } from "../access/reasons";
import { ActionMenu } from "../actions/ActionMenu";
import { type Action, useActions } from "../actions/actions";
import { openDialog } from "../actions/Dialogs";
import type { FlowNode } from "../api/types";
import { StandingLine } from "../checks/standing";
import { appearance, countKinds, NodeIcon } from "../flow/appearance";
import { labelOf } from "../flow/graph";
import { useGraph, useStatuses } from "../flow/queries";
import { StatusNotice } from "../flow/StatusNotice";
import { PartitionsGlance } from "../partitions/PartitionsGlance";
import { EngineMark } from "../recipes/engines";
import { ScenariosNaming } from "../scenarios/mentions";
import { breakingAtUnderscores } from "../shell/breaking";
import { editor, formatNumber, when } from "../shell/format";
import { StorageLine } from "../virtual/parts";
import { type Fact, Facts, ItemFacts, RecipeFacts } from "./facts";

export function SidePanel({ selection }: { selection: string[] }) {
  const graph = useGraph();
  const actions = useActions();
  const node = selection.length === 1 ? graph.node(selection[0] as string) : undefined;
  const groups = selection.length ? actions.forNodes(selection) : [actions.wholeFlow()];
  return (
    <Stack component="aside" className="side-panel" p={18} gap="md" aria-label="Details">
      {node ? (
        <NodeDetails node={node} buttons={<Buttons groups={groups} />} />
      ) : selection.length ? (
        <>
          <Heading
            title={`${selection.length} nodes`}
            subtitle={selection.map((id) => graph.nameOf(id)).join(", ")}
          />
          <Buttons groups={groups} />
        </>
      ) : (
        <Overview buttons={<Buttons groups={groups} />} />
      )}
    </Stack>
  );
}

function Heading({ icon, title, subtitle }: { icon?: ReactNode; title: string; subtitle: string }) {
  return (
    <Group gap={10} wrap="nowrap">
      {icon}
      <div style={{ minWidth: 0 }}>
        <Title order={2} className="message" lh={1.25}>
          {breakingAtUnderscores(title)}
        </Title>
        <Text c="dimmed" size="sm" lineClamp={3}>
          {subtitle}
        </Text>
      </div>
    </Group>
  );
}

/** The main actions as buttons, and all of them in a menu. */
function Buttons({ groups }: { groups: Action[][] }) {
  const main = groups.flat().filter((action) => action.main && !action.disabled);
  return (
    <Group gap={8}>
      {main
        .sort((a, b) => Number(b.main === "primary") - Number(a.main === "primary"))
        .map(({ label, short, icon: Icon, run, main, children }) => {
          const button = (
            <Button
              key={label}
              variant={main === "primary" ? "filled" : "default"}
              px={12}
              leftSection={main === "primary" && Icon && <Icon size={15} />}
              onClick={run}
            >
              {short ?? label}
            </Button>
          );
          return children ? (
            <ActionMenu key={label} groups={[children]}>
              {button}
            </ActionMenu>
          ) : (
            button
          );
        })}
      <ActionMenu groups={groups} position="bottom-end">
        <ActionIcon variant="default" size={36} aria-label="All actions">
          <Ellipsis size={16} />
        </ActionIcon>
      </ActionMenu>
    </Group>
  );
}

function Overview({ buttons }: { buttons: ReactNode }) {
  const { settings, items, recipes, editable } = useGraph();
  const statuses = Object.values(useStatuses() ?? {});
  const labels = {
    up_to_date: "Up to date",
    outdated: "Outdated",
    never_built: "Not built",
    virtual: "Virtual",
    failed: "Failed",
    broken: "Broken",
  };
  const facts = Object.entries(labels).map(([state, label]): Fact | null => {
    const found = statuses.filter((status) => status.state === state).length;
    return found ? [label, formatNumber(found)] : null;
  });
  return (
    <>
      <Heading
        title={settings.name}
        subtitle={
          items.size
            ? new Intl.ListFormat("en-GB").format(
                countKinds([...items.values(), ...recipes.values()]),
              )
            : "The Flow is empty"
        }
      />
      {settings.description && (
        <Text size="sm" className="message">
          {settings.description}
        </Text>
      )}
      {recipes.size > 0 && buttons}
      {facts.some(Boolean) && <Facts title="State" facts={facts} />}
      {items.size > 0 && (
        <Text size="sm" c="dimmed">
          Click a node for its details, double-click to open it, and right-click for all that it can
          do. {editable && "Drag a dataset's + to add a recipe. "}Press ? for the shortcuts.
        </Text>
      )}
      {!editable && (
        <Text size="sm" c="dimmed">
          {VIEW_ONLY}
        </Text>
      )}
    </>
  );
}

function NodeDetails({ node, buttons }: { node: FlowNode; buttons: ReactNode }) {
  const graph = useGraph();
  const edit = graph.snapshot.edits[node.id];
  return (
    <>
      {node.kind === "zone" ? (
        <Heading title={labelOf(node)} subtitle="Zone" />
      ) : (
        <>
          <Heading
            icon={<NodeIcon node={node} />}
            title={node.name}
            subtitle={appearance(node).label}
          />
          <StatusNotice node={node} />
          {node.kind === "dataset" && <StandingLine item={node} />}
          {node.kind === "recipe" && <EngineMark recipe={node} />}
        </>
      )}
      {buttons}
      {node.kind !== "zone" && node.kind !== "recipe" && node.partitioning && (
        <PartitionsGlance key={node.id} item={node} />
      )}
      <Stack gap={6} align="start">
        {node.description && (
          <Text size="sm" className="message">
            {node.description}
          </Text>
        )}
        {node.tags.length > 0 && (
          <Group gap={4}>
            {node.tags.map((tag) => (
              <Badge key={tag} variant="light" tt="none" fw={550}>
                {tag}
              </Badge>
            ))}
          </Group>
        )}
        <ForEditors>
          <Anchor
            component="button"
            size="sm"
            onClick={() => openDialog({ kind: "describe", node })}
          >
            {node.description || node.tags.length ? "Edit description" : "Add a description"}
          </Anchor>
        </ForEditors>
        {node.kind === "dataset" && graph.parents.has(node.id) && (
          <ForEditors>
            <StorageLine item={node} />
          </ForEditors>
        )}
      </Stack>
      <ScenariosNaming id={node.id} />
      {node.kind === "recipe" ? (
        <RecipeFacts recipe={node} />
      ) : (
        node.kind !== "zone" && <ItemFacts item={node} />
      )}
      {edit && (
        <Text size="xs" c="dimmed">
          Last edited {when(edit.at)} by {editor(edit)}
        </Text>
      )}
    </>
  );
}
