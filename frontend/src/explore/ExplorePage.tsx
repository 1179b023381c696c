import { Button, Tabs } from "@mantine/core";
import { Download, Play } from "lucide-react";
import { Navigate, useLocation, useNavigate, useParams } from "react-router";
import { ForEditors } from "../access/readOnly";
import { ActionMenu } from "../actions/ActionMenu";
import { useActions } from "../actions/actions";
import { openDialog } from "../actions/Dialogs";
import type { Item } from "../api/types";
import { ChecksTab } from "../checks/ChecksTab";
import { appearance } from "../flow/appearance";
import { ItemPage } from "../flow/ItemPage";
import { ItemBar, ItemTabList } from "../flow/itemParts";
import { useGraph, useStatuses } from "../flow/queries";
import { JobDrawer } from "../jobs/JobDrawer";
import { ANY } from "../partitions/ids";
import { PartitionsTab } from "../partitions/PartitionsTab";
import { SettingsTab } from "../settings/SettingsTab";
import { count } from "../shell/format";
import { paths } from "../shell/paths";
import { NotStored } from "../virtual/parts";
import { ChartsTab } from "./ChartsTab";
import { DataTab } from "./DataTab";
import { downloadRows, FORMATS } from "./download";
import { SchemaTab } from "./SchemaTab";
import { useExplored } from "./useExplored";
import { VersionsTab } from "./VersionsTab";
import "./explore.css";

/** These show the same rows, so the choice of rows goes along between them. */
const OF_ROWS = ["data", "charts"];

export function ExplorePage() {
  const graph = useGraph();
  const { id = "", tab = "data" } = useParams();
  const item = graph.items.get(id);
  const { search } = useLocation();
  // What all items share, such as the partitions and versions, links here for every kind.
  if (item && item.kind !== "dataset") {
    return (
      <Navigate replace to={paths[item.kind](graph.key, id, tab === "data" ? "" : tab) + search} />
    );
  }
  return (
    <ItemPage key={id} id={id} kind="dataset">
      {(item) => <Explore {...{ item, tab }} />}
    </ItemPage>
  );
}

function Explore({ item, tab }: { item: Item; tab: string }) {
  const { key, parents } = useGraph();
  const navigate = useNavigate();
  const actions = useActions();
  const rows = useStatuses()?.[item.id]?.rows;
  const parent = parents.get(item.id);
  const { search } = useLocation();
  const tabs = [
    ...OF_ROWS,
    "schema",
    "checks",
    "partitions",
    ...(item.source ? [] : ["versions"]),
    "settings",
  ];
  const shown = tabs.includes(tab) ? tab : "data";
  const explored = useExplored(item, OF_ROWS.includes(shown));
  const { viewed, question, filtered } = explored;
  const unexportable = !question.version && actions.exports(item).disabled;
  const exports = FORMATS.map(([format, label]) => ({
    label,
    run: () => downloadRows(key, item, format, question),
  }));
  const partitions = viewed.asked === ANY ? undefined : viewed.asked;
  const pages: Record<string, React.ReactNode> = {
    data: <DataTab explored={explored} />,
    charts: <ChartsTab explored={explored} />,
    schema: <SchemaTab item={item} />,
    checks: <ChecksTab item={item} />,
    partitions: <PartitionsTab item={item} />,
    versions: <VersionsTab item={item} />,
    settings: <SettingsTab item={item} />,
    ...(item.virtual && {
      checks: (
        <NotStored
          item={item}
          text="Data checks run on stored data. Store it again, or check a dataset that is built from it."
        />
      ),
      versions: (
        <NotStored
          item={item}
          text="Builds store no versions of it. Any that it had are kept, and show here once it is stored again."
        />
      ),
    }),
  };
  const facts = [
    appearance(item).label,
    typeof rows === "number" && count(rows, "row"),
    item.schema && count(item.schema.length, "column"),
  ];
  return (
    <>
      <ItemBar item={item} subtitle={facts.filter(Boolean).join(" · ")}>
        <ActionMenu groups={[exports]} position="bottom-end">
          <Button
            variant="default"
            leftSection={<Download size={15} />}
            disabled={!!unexportable}
            title={unexportable || undefined}
          >
            {partitions || filtered || question.version ? "Export these" : "Export"}
          </Button>
        </ActionMenu>
        {parent && (
          <ForEditors>
            <Button
              leftSection={<Play size={15} />}
              onClick={() =>
                openDialog({ kind: "build", request: { targets: [item.id], partitions } })
              }
            >
              Build…
            </Button>
          </ForEditors>
        )}
      </ItemBar>
      <Tabs
        className="fill"
        value={shown}
        keepMounted={false}
        onChange={(next) => {
          const kept = OF_ROWS.includes(shown) && OF_ROWS.includes(next ?? "") ? search : "";
          navigate(paths.dataset(key, item.id, next === "data" ? "" : (next ?? "")) + kept);
        }}
      >
        <ItemTabList names={tabs} />
        <Tabs.Panel
          value={shown}
          className={OF_ROWS.includes(shown) || shown === "partitions" ? "fill" : "page"}
        >
          {pages[shown]}
        </Tabs.Panel>
      </Tabs>
      <JobDrawer folded />
    </>
  );
}
