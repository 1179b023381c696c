import { Button, Tabs } from "@mantine/core";
import { Play } from "lucide-react";
import { useNavigate, useParams, useSearchParams } from "react-router";
import { ForEditors } from "../access/readOnly";
import type { Item } from "../api/types";
import { appearance } from "../flow/appearance";
import { ItemPage } from "../flow/ItemPage";
import { ItemBar, ItemTabList } from "../flow/itemParts";
import { useGraph, useStatuses } from "../flow/queries";
import { JobDrawer } from "../jobs/JobDrawer";
import { PartitionsTab } from "../partitions/PartitionsTab";
import { SettingsTab } from "../settings/SettingsTab";
import { paths } from "../shell/paths";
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
  const navigate = useNavigate();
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
      <ItemBar
        item={model}
        subtitle={`${appearance(model).label}${aim ? ` · Predicts ${aim.target}` : ""}`}
      >
        {parent && (
          <ForEditors>
            <Button leftSection={<Play size={15} />} onClick={train.run}>
              {train.label}
            </Button>
          </ForEditors>
        )}
      </ItemBar>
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
        <ItemTabList names={Object.keys(pages)} />
        <Tabs.Panel value={shown} className={shown === "partitions" ? "fill" : "page model-page"}>
          {pages[shown]}
        </Tabs.Panel>
      </Tabs>
      <JobDrawer folded />
    </>
  );
}
