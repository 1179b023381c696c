/** The side panel's lists of facts about a node. */
import { Anchor } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Item, Recipe, Schemas, Source } from "../api/types";
import { REBUILD } from "../flow/appearance";
import { inputIds } from "../flow/graph";
import { useGraph, useStatuses } from "../flow/queries";
import { useModelFacts } from "../models/useModelFacts";
import { BuiltBy } from "../scenarios/StartedBy";
import { tracePath } from "../schema/lineage/entry";
import { count, fileSize, formatNumber, when } from "../shell/format";
import { paths } from "../shell/paths";
import { fullName } from "../sources/database/draft";

export type Fact = [name: string, value: ReactNode, link?: { to: string; title: string }];

export function Facts({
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

export function RecipeFacts({ recipe }: { recipe: Recipe }) {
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

export function ItemFacts({ item }: { item: Item }) {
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
