import { Button, Tabs } from "@mantine/core";
import { Download, Play, Plus, SearchX } from "lucide-react";
import { Link, useNavigate, useParams } from "react-router";
import { ActionMenu } from "../actions/ActionMenu";
import { useActions } from "../actions/actions";
import { openDialog } from "../actions/Dialogs";
import type { Item } from "../api/types";
import { appearance, NodeIcon } from "../flow/appearance";
import { useGraph, useStatuses } from "../flow/queries";
import { JobDrawer } from "../jobs/JobDrawer";
import { ANY } from "../partitions/ids";
import { PartitionsTab } from "../partitions/PartitionsTab";
import { SettingsTab } from "../settings/SettingsTab";
import { count } from "../shell/format";
import { Placeholder } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { TitleBar } from "../shell/TitleBar";
import { DataTab } from "./DataTab";
import { SchemaTab, VersionsTab } from "./tables";
import { useViewed } from "./useViewed";

export function ExplorePage() {
  const graph = useGraph();
  const { id = "", tab = "data" } = useParams();
  const item = graph.items.get(id);
  if (item?.kind === "dataset") return <Explore key={id} item={item} tab={tab} />;
  return (
    <Placeholder
      icon={SearchX}
      title="This dataset is not in the Flow"
      text="If it was deleted, Undo in the Flow brings it back."
    >
      <Button component={Link} to={paths.flow(graph.key)} variant="default">
        Go to the Flow
      </Button>
    </Placeholder>
  );
}

function Explore({ item, tab }: { item: Item; tab: string }) {
  const { key, parents } = useGraph();
  const navigate = useNavigate();
  const actions = useActions();
  const rows = useStatuses()?.[item.id]?.rows;
  const parent = parents.get(item.id);
  const viewed = useViewed(item);
  const exports = actions.exports(item, viewed.spec);
  const partitions = viewed.asked === ANY ? undefined : viewed.asked;
  const pages: Record<string, React.ReactNode> = {
    schema: <SchemaTab item={item} />,
    partitions: <PartitionsTab item={item} />,
    ...(!item.source && { versions: <VersionsTab item={item} /> }),
    settings: <SettingsTab item={item} />,
  };
  const shown = Object.hasOwn(pages, tab) ? tab : "data";
  const facts = [
    appearance(item).label,
    typeof rows === "number" && count(rows, "row"),
    item.schema && count(item.schema.length, "column"),
  ];
  return (
    <>
      <TitleBar
        back={{ to: paths.flow(key, item.id), label: "Back to the Flow" }}
        icon={<NodeIcon node={item} />}
        title={item.name}
        subtitle={facts.filter(Boolean).join(" · ")}
      >
        {parent && (
          <Button component={Link} to={paths.recipe(key, parent.id)} variant="default">
            Open its recipe
          </Button>
        )}
        <ActionMenu groups={[actions.newRecipe([item.id])]} position="bottom-end">
          <Button variant="default" leftSection={<Plus size={15} />}>
            Recipe
          </Button>
        </ActionMenu>
        <ActionMenu groups={[exports.children ?? []]} position="bottom-end">
          <Button
            variant="default"
            leftSection={<Download size={15} />}
            disabled={!!exports.disabled}
            title={exports.disabled || undefined}
          >
            {partitions ? "Export these" : "Export"}
          </Button>
        </ActionMenu>
        {parent && (
          <Button
            leftSection={<Play size={15} />}
            onClick={() =>
              openDialog({ kind: "build", request: { targets: [item.id], partitions } })
            }
          >
            Build…
          </Button>
        )}
      </TitleBar>
      <Tabs
        className="fill"
        value={shown}
        keepMounted={false}
        onChange={(next) =>
          navigate(paths.dataset(key, item.id, next === "data" ? "" : (next ?? "")))
        }
      >
        <Tabs.List px={6} flex="none">
          {["data", ...Object.keys(pages)].map((name) => (
            <Tabs.Tab key={name} value={name} tt="capitalize" fw={500}>
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel
          value={shown}
          className={shown === "data" || shown === "partitions" ? "fill" : "page"}
        >
          {shown === "data" ? <DataTab item={item} viewed={viewed} /> : pages[shown]}
        </Tabs.Panel>
      </Tabs>
      <JobDrawer folded />
    </>
  );
}
