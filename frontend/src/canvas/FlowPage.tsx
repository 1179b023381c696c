import "./canvas.css";
import { Button } from "@mantine/core";
import { ReactFlowProvider } from "@xyflow/react";
import { Upload } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { useLocation, useSearchParams } from "react-router";
import { useActions } from "../actions/actions";
import { useGraph } from "../flow/queries";
import { JobDrawer } from "../jobs/JobDrawer";
import { Placeholder, Waiting } from "../shell/Placeholder";
import { Canvas } from "./Canvas";
import { LiveCanvas } from "./LiveCanvas";
import { SidePanel } from "./SidePanel";
import { useLaidOut } from "./useCanvasNodes";
import { useShortcuts } from "./useShortcuts";

/** A link can ask for a node to be selected. */
function useSelection() {
  const graph = useGraph();
  const asked = useSearchParams()[0].get("select");
  const visit = useLocation().key;
  const [picked, select] = useState<string[]>([]);
  useEffect(() => {
    if (asked && visit) select([asked]);
  }, [asked, visit]);
  return [useMemo(() => picked.filter((id) => graph.node(id)), [picked, graph]), select] as const;
}

export function FlowPage() {
  const graph = useGraph();
  const laidOut = useLaidOut(graph);
  const [selection, select] = useSelection();
  const actions = useActions();
  useShortcuts(selection);
  return (
    <div className="fill across">
      <title>{`${graph.settings.name} · Flow Studio`}</title>
      <LiveCanvas />
      <div className="fill">
        <div className="canvas fill">
          <ReactFlowProvider>
            {laidOut ? (
              <Canvas {...laidOut} selection={selection} onSelect={select} />
            ) : (
              <Waiting />
            )}
          </ReactFlowProvider>
          {graph.shapes.length + graph.zones.size === 0 && (
            <div className="overlay">
              <Placeholder
                icon={Upload}
                title="Drop a CSV or Parquet file here"
                text="It becomes a dataset. Then right-click it to add a recipe."
              >
                <Button onClick={() => actions.chooseFiles()}>Choose files…</Button>
              </Placeholder>
            </div>
          )}
        </div>
        <JobDrawer />
      </div>
      <SidePanel selection={selection} />
    </div>
  );
}
