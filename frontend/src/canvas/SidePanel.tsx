import { ActionIcon, Anchor, Badge, Button, Group, Stack, Text, Title } from "@mantine/core";
import { Ellipsis } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { ForEditors } from "../access/readOnly";
import { VIEW_ONLY } from "../access/reasons";
import { ActionMenu } from "../actions/ActionMenu";
import { type Action, useActions } from "../actions/actions";
import { openDialog } from "../actions/Dialogs";
import type { FlowNode, Item, Recipe, Schemas, Source } from "../api/types";
import { StandingLine } from "../checks/standing";
import { appearance, countKinds, NodeIcon, REBUILD } from "../flow/appearance";
import { inputIds, labelOf } from "../flow/graph";
import { useGraph, useStatuses } from "../flow/queries";
import { StatusNotice } from "../flow/StatusNotice";
import { useModelFacts } from "../models/useModelFacts";
import { PartitionsGlance } from "../partitions/PartitionsGlance";
import { EngineMark } from "../recipes/engines";
import { ScenariosNaming } from "../scenarios/mentions";
import { BuiltBy } from "../scenarios/StartedBy";
import { tracePath } from "../schema/lineage/entry";
import { count, editor, fileSize, formatNumber, when } from "../shell/format";
import { paths } from "../shell/paths";
import { fullName } from "../sources/database/draft";
import { StorageLine } from "../virtual/parts";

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
          {title}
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

type Fact = [name: string, value: ReactNode, link?: { to: string; title: string }];

function Facts({
  title,
  facts,
  plain,
}: {
  title: string;
  facts: (Fact | null)[];
  plain?: boolean;
}) {
  return (
    <section>
      <h3 className="caption">{title}</h3>
      <dl className="facts">
        {facts
          .filter((fact) => fact !== null)
          .map(([name, value, link]) => (
            <div key={name}>
              <dt className={plain ? "ellipsis" : "ellipsis muted"} title={name}>
                {link ? (
                  <Anchor component={Link} {...link} inherit>
                    {name}
                  </Anchor>
                ) : (
                  name
                )}
              </dt>
              <dd className={plain ? "ellipsis muted" : "ellipsis"}>{value}</dd>
            </div>
          ))}
      </dl>
    </section>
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

function RecipeFacts({ recipe }: { recipe: Recipe }) {
  const graph = useGraph();
  const columns = (id: string): Fact => {
    const { schema, kind } = graph.items.get(id) ?? {};
    if (kind !== "dataset") return [graph.nameOf(id), kind];
    return [graph.nameOf(id), schema ? count(schema.length, "column") : ""];
  };
  return (
    <>
      <TableFacts recipe={recipe} />
      {recipe.inputs.length > 0 && (
        <Facts title="Inputs" plain facts={inputIds(recipe).map(columns)} />
      )}
      <Facts title="Outputs" plain facts={recipe.outputs.map(columns)} />
    </>
  );
}

const long = (label: string, text: string): Fact => [
  label,
  <span key={label} title={text}>
    {text}
  </span>,
];

function TableFacts({ recipe }: { recipe: Recipe }) {
  if (recipe.type !== "write_table") return null;
  const settings = recipe.settings as Schemas["WriteTableSettings"];
  return (
    <Facts
      title="Writes to"
      facts={[
        long("Connection", settings.connection),
        long("Table", fullName(settings)),
        settings.write === false ? ["Writing", "Off: the table is left alone"] : null,
      ]}
    />
  );
}

function sourceFacts(source: Source): Fact[] {
  if (source.type === "files") return [long("Files", source.path)];
  if (source.type === "upload") {
    return [long("Files", source.files.map((file) => file.name).join(", "))];
  }
  return [
    long("Connection", source.connection),
    source.query ? long("Query", source.query) : long("Table", fullName(source)),
    source.probe ? long("Probe", source.probe) : ["Probe", "None: changes go unnoticed"],
  ];
}

function ModelFacts({ model }: { model: Item }) {
  const facts = useModelFacts(model);
  return facts.length > 0 && <Facts title="Model" facts={facts} />;
}

function ItemFacts({ item }: { item: Item }) {
  const { key, parents } = useGraph();
  const status = useStatuses()?.[item.id];
  const { version, rows } = status ?? {};
  const parent = parents.get(item.id);
  const byHand = item.kind === "folder" && !parent;
  const { source } = item;
  const size: Fact | null = typeof rows === "number" ? ["Rows", formatNumber(rows)] : null;
  return (
    <>
      {source && <Facts title="Source" facts={[...sourceFacts(source), size]} />}
      {parent && <TableFacts recipe={parent} />}
      {item.kind === "model" && <ModelFacts model={item} />}
      {version && (
        <Facts
          title={byHand ? "Last change" : item.kind === "model" ? "Its training" : "Last build"}
          facts={[
            [byHand ? "Made" : "Finished", when(version.created_at)],
            ["By", <BuiltBy key="by" version={version} />],
            version.job === null
              ? null
              : [
                  "Job",
                  <Anchor key="job" component={Link} to={paths.job(key, version.job)} inherit>
                    Job {version.job}
                  </Anchor>,
                ],
            item.kind === "folder" && typeof status?.files === "number"
              ? ["Files", formatNumber(status.files)]
              : size,
            typeof status?.size === "number" ? ["Size", fileSize(status.size)] : null,
            ["Rebuild behaviour", REBUILD[item.rebuild].label],
          ]}
        />
      )}
      {item.schema && (
        <Facts
          title="Columns"
          plain
          facts={item.schema.map(({ name, type }) => [
            name,
            type,
            { to: tracePath(key, item.id, name), title: `Trace column ${name}` },
          ])}
        />
      )}
    </>
  );
}
