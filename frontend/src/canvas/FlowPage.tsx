import "./canvas.css";
import { Button } from "@mantine/core";
import { ReactFlowProvider } from "@xyflow/react";
import { Upload, Workflow } from "lucide-react";
import { useEffect, useMemo } from "react";
import { useLocation, useSearchParams } from "react-router";
import { useActions } from "../actions/actions";
import { keys, refresh } from "../api/queryClient";
import { latestGraph, useGraph } from "../flow/queries";
import { JobDrawer } from "../jobs/JobDrawer";
import { Tools } from "../schema/Tools";
import { Placeholder, Waiting } from "../shell/Placeholder";
import { Canvas } from "./Canvas";
import { LiveCanvas } from "./LiveCanvas";
import { Search } from "./Search";
import { SidePanel } from "./SidePanel";
import { select, useCanvas } from "./store";
import { Toolbar } from "./Toolbar";
import { useLaidOut } from "./useCanvasNodes";
import { useShortcuts } from "./useShortcuts";
import { ViewBar } from "./ViewBar";
import { uncover } from "./view";

/** A link can ask for a node to be selected. */
function useSelection() {
  const graph = useGraph();
  const asked = useSearchParams()[0].get("select");
  const visit = useLocation().key;
  const picked = useCanvas((canvas) => canvas.selection);
  useEffect(() => () => select(() => []), []);
  useEffect(() => {
    if (asked && visit) select(() => [asked]);
  }, [asked, visit]);
  useEffect(() => uncover(latestGraph(graph.key), picked), [graph.key, picked]);
  return useMemo(() => picked.filter((id) => graph.node(id)), [picked, graph]);
}

export function FlowPage() {
  const graph = useGraph();
  const laidOut = useLaidOut(graph);
  const selection = useSelection();
  const actions = useActions();
  useShortcuts(selection);
  // No event tells that files on the server changed, so a node's state is checked when it is picked.
  const picked = selection[0];
  useEffect(() => {
    if (picked) refresh(keys.derived(graph.key, "states"));
  }, [graph.key, picked]);
  return (
    <div className="fill across">
      <title>{`${graph.settings.name} · Flow Studio`}</title>
      <LiveCanvas />
      <div className="fill">
        <div className="canvas fill">
          <Toolbar selection={selection} />
          {graph.shapes.length > 0 && <Search />}
          <ViewBar />
          <ReactFlowProvider>
            {laidOut ? <Canvas {...laidOut} selection={selection} /> : <Waiting />}
          </ReactFlowProvider>
          {graph.shapes.length + graph.zones.size === 0 && (
            <div className="overlay">
              {graph.editable ? (
                <Placeholder
                  icon={Upload}
                  title="Drop a CSV, Excel, JSON or Parquet file here"
                  text="It becomes a dataset. Then right-click it to add a recipe."
                >
                  <Button onClick={() => actions.chooseFiles()}>Choose files…</Button>
                </Placeholder>
              ) : (
                <Placeholder
                  icon={Workflow}
                  title="The Flow is empty"
                  text="What its editors add shows here at once."
                />
              )}
            </div>
          )}
        </div>
        <JobDrawer />
      </div>
      <Tools>
        <SidePanel selection={selection} />
      </Tools>
    </div>
  );
}
