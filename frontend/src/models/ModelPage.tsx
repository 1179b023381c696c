import { Button, Tabs } from "@mantine/core";
import { Play, Plus } from "lucide-react";
import { Link, useNavigate, useParams, useSearchParams } from "react-router";
import { ForEditors } from "../access/readOnly";
import { ActionMenu } from "../actions/ActionMenu";
import { useActions } from "../actions/actions";
import type { Item } from "../api/types";
import { appearance, NodeIcon } from "../flow/appearance";
import { ItemPage } from "../flow/ItemPage";
import { useGraph, useStatuses } from "../flow/queries";
import { JobDrawer } from "../jobs/JobDrawer";
import { PartitionsTab } from "../partitions/PartitionsTab";
import { SettingsTab } from "../settings/SettingsTab";
import { paths } from "../shell/paths";
import { TitleBar } from "../shell/TitleBar";
import { ResultsTab } from "./ResultsTab";
import { aimOf, training } from "./training";
import { VersionsTab } from "./VersionsTab";
import "./models.css";

export function ModelPage() {
  const { id = "", tab = "results" } = useParams();
  return (
    <ItemPage key={id} id={id} kind="model">
      {(model) => <Model {...{ model, tab }} />}
    </ItemPage>
  );
}

function Model({ model, tab }: { model: Item; tab: string }) {
  const graph = useGraph();
  const { key } = graph;
  const [navigate, actions] = [useNavigate(), useActions()];
  const status = useStatuses()?.[model.id];
  const [params] = useSearchParams();
  const partition = (model.partitioning && params.get("partition")) || undefined;
  const parent = graph.parents.get(model.id);
  const aim = aimOf(graph, model.id);
  const train = training(model, status, partition);
  const pages: Record<string, React.ReactNode> = {
    results: <ResultsTab {...{ model, partition }} />,
    versions: <VersionsTab {...{ model, partition }} />,
    partitions: <PartitionsTab item={model} />,
    settings: <SettingsTab item={model} />,
  };
  const shown = Object.hasOwn(pages, tab) ? tab : "results";
  return (
    <>
      <TitleBar
        back={{ to: paths.flow(key, model.id), label: "Back to the Flow" }}
        icon={<NodeIcon node={model} />}
        title={model.name}
        subtitle={`${appearance(model).label}${aim ? ` · Predicts ${aim.target}` : ""}`}
      >
        {parent && (
          <Button component={Link} to={paths.recipe(key, parent.id)} variant="default">
            Open its recipe
          </Button>
        )}
        <ActionMenu groups={[actions.newRecipe([model.id])]} position="bottom-end">
          <Button variant="default" leftSection={<Plus size={15} />}>
            Recipe
          </Button>
        </ActionMenu>
        {parent && (
          <ForEditors>
            <Button leftSection={<Play size={15} />} onClick={train.run}>
              {train.label}
            </Button>
          </ForEditors>
        )}
      </TitleBar>
      <Tabs
        className="fill"
        value={shown}
        keepMounted={false}
        onChange={(next) =>
          navigate(
            paths.model(key, model.id, next === "results" ? "" : (next ?? ""), { partition }),
          )
        }
      >
        <Tabs.List px={6} flex="none">
          {Object.keys(pages).map((name) => (
            <Tabs.Tab key={name} value={name} tt="capitalize" fw={500}>
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={shown} className={shown === "partitions" ? "fill" : "page model-page"}>
          {pages[shown]}
        </Tabs.Panel>
      </Tabs>
      <JobDrawer folded />
    </>
  );
}
