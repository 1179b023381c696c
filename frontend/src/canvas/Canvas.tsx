import { Background, MiniMap, type NodeChangeset, ReactFlow, useReactFlow } from "@xyflow/react";
import { type DragEvent, type MouseEvent as ReactMouseEvent, useEffect, useState } from "react";
import { ContextMenu, type MenuAt } from "../actions/ActionMenu";
import { useActions } from "../actions/actions";
import { openDialog } from "../actions/Dialogs";
import { appearance } from "../flow/appearance";
import type { Graph } from "../flow/graph";
import { uploadAsDatasets } from "../sources/uploading";
import { edgeTypes } from "./Arrow";
import { type Positions, rounded, zoneAt } from "./geometry";
import { type CanvasNode, nodeTypes } from "./nodes";
import { pointer, select, viewports } from "./store";
import { FIT, ZoomControls } from "./Toolbar";
import { useCanvasNodes } from "./useCanvasNodes";
import { useKeepInView } from "./useKeepInView";

interface Props {
  graph: Graph;
  positions: Positions;
  selection: string[];
}

const EMPTY_VIEW = { x: 130, y: 200, zoom: 1 };

const minimapColor = ({ data: { node } }: CanvasNode) =>
  node.kind === "zone" ? "var(--subtle)" : appearance(node).color;

function forgetPointer() {
  pointer.place = undefined;
}

export function Canvas({ graph, positions, selection }: Props) {
  const { nodes, edges, frames, onMove } = useCanvasNodes(graph, positions, selection);
  const { screenToFlowPosition } = useReactFlow();
  const actions = useActions();
  const [menu, setMenu] = useState<MenuAt | null>(null);
  const [dropHint, setDropHint] = useState("");
  // An empty Flow is not fitted: its first dataset must stay where it is dropped.
  const [start] = useState(viewports.get(graph.key) ?? (nodes.length ? undefined : EMPTY_VIEW));
  useKeepInView(positions, selection);
  useEffect(() => forgetPointer, []);

  function onNodesChange(changes: NodeChangeset<CanvasNode>) {
    onMove(changes.getByType("position"));
    const picks = changes.getByType("select");
    if (!picks.length) return;
    select((before) => [
      ...before.filter((id) => !graph.zones.has(id) && !picks.some((pick) => pick.id === id)),
      ...picks.filter((pick) => pick.selected).map((pick) => pick.id),
    ]);
  }

  function placeOf({ clientX: x, clientY: y }: { clientX: number; clientY: number }) {
    const position = rounded(screenToFlowPosition({ x, y }));
    return { position, zone: zoneAt(frames, position) };
  }

  function openMenu(event: ReactMouseEvent | MouseEvent, ids: string[]) {
    event.preventDefault();
    select(() => ids);
    const groups = ids.length ? actions.forNodes(ids) : actions.forCanvas(placeOf(event));
    setMenu({ x: event.clientX, y: event.clientY, groups });
  }

  /** The uploaded dataset under the pointer. */
  function dropTarget(event: DragEvent) {
    const id = (event.target as Element).closest<HTMLElement>(".react-flow__node")?.dataset.id;
    const item = graph.items.get(id ?? "");
    return item?.source?.type === "upload" ? item : undefined;
  }

  return (
    <ReactFlow
      aria-label="Flow"
      {...{ nodes, edges, nodeTypes, edgeTypes, onNodesChange }}
      fitView={!start}
      fitViewOptions={FIT}
      defaultViewport={start}
      onInit={() => start && viewports.set(graph.key, start)}
      onMoveEnd={(_, viewport) => viewports.set(graph.key, viewport)}
      onMoveStart={(event) => event && setMenu(null)}
      minZoom={0.08}
      maxZoom={2}
      onlyRenderVisibleElements={nodes.length > 200}
      nodesConnectable={false}
      edgesFocusable={false}
      elevateNodesOnSelect={false}
      zoomOnDoubleClick={false}
      deleteKeyCode={null}
      multiSelectionKeyCode={["Shift", "Control", "Meta"]}
      nodeDragThreshold={3}
      onPaneClick={() => select(() => [])}
      onNodeClick={(_, node) => graph.zones.has(node.id) && select(() => [node.id])}
      onNodeDoubleClick={(_, node) => actions.press("Enter", [node.id])}
      onNodeContextMenu={(event, { id }) =>
        openMenu(event, selection.includes(id) ? selection : [id])
      }
      onSelectionContextMenu={(event) => openMenu(event, selection)}
      onPaneContextMenu={(event) => openMenu(event, [])}
      onEdgeContextMenu={(event) => openMenu(event, [])}
      onPointerMove={({ clientX, clientY }) => {
        pointer.place = () => placeOf({ clientX, clientY });
      }}
      onPointerLeave={forgetPointer}
      onDragOver={(event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        const item = dropTarget(event);
        setDropHint(
          item ? `Drop to add to ${item.name}, or replace its files` : "Drop to make a dataset",
        );
      }}
      onDragLeave={() => setDropHint("")}
      onDrop={(event) => {
        const [files, item] = [[...event.dataTransfer.files], dropTarget(event)];
        setDropHint("");
        if (!files.length) return;
        if (item) openDialog({ kind: "files", item, files });
        else uploadAsDatasets(graph.key, files, placeOf(event)).then((ids) => select(() => ids));
      }}
    >
      <Background gap={22} size={1.6} color="var(--line-strong)" />
      <ZoomControls />
      {nodes.length > 0 && (
        <MiniMap<CanvasNode>
          pannable
          zoomable
          ariaLabel="Map of the Flow"
          style={{ width: 150, height: 84 }}
          nodeColor={minimapColor}
          nodeBorderRadius={14}
          maskColor="rgb(148 163 184 / 10%)"
          maskStrokeColor="var(--line-strong)"
          offsetScale={1}
        />
      )}
      {dropHint && <div className="overlay drop-hint">{dropHint}</div>}
      {menu && <ContextMenu key={`${menu.x} ${menu.y}`} {...menu} onClose={() => setMenu(null)} />}
    </ReactFlow>
  );
}
