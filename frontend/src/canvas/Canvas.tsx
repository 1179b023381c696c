import { Background, MiniMap, type NodeChangeset, ReactFlow, useReactFlow } from "@xyflow/react";
import { type DragEvent, type MouseEvent as ReactMouseEvent, useEffect, useState } from "react";
import { useNavigate } from "react-router";
import { VIEW_ONLY } from "../access/reasons";
import { ContextMenu, type MenuAt } from "../actions/ActionMenu";
import { type Action, useActions } from "../actions/actions";
import { openDialog } from "../actions/Dialogs";
import { appearance } from "../flow/appearance";
import type { Graph } from "../flow/graph";
import { whyNotFillable } from "../folders/files";
import { dropped, uploadTo } from "../folders/picking";
import { pace } from "../live/store";
import { notifyError } from "../shell/notify";
import { paths } from "../shell/paths";
import { type ArrowEdge, edgeTypes } from "./Arrow";
import { type Positions, rounded, zoneAt } from "./geometry";
import { LinkHint, landingAt, type Pointing } from "./linking";
import { type CanvasNode, nodeTypes } from "./nodes";
import { Sketch } from "./Sketch";
import { MAP, SketchMap } from "./SketchMap";
import { pointer, select, viewports } from "./store";
import { ZoomControls } from "./Toolbar";
import { useCanvasNodes } from "./useCanvasNodes";
import { FIT, minZoomOf, useFit } from "./useFit";
import { useKeepInView } from "./useKeepInView";
import { useSketch } from "./useSketch";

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
  pace.panning = false;
}

export function Canvas({ graph, positions, selection }: Props) {
  const { nodes, edges, frames, onMove } = useCanvasNodes(graph, positions, selection);
  const { screenToFlowPosition } = useReactFlow();
  const { scene, elements, picture, paintedAt, ...pointing } = useSketch(nodes, edges, selection);
  const fit = useFit(scene);
  const [ready, setReady] = useState(false);
  const actions = useActions();
  const navigate = useNavigate();
  const [menu, setMenu] = useState<MenuAt | null>(null);
  const [dropHint, setDropHint] = useState("");
  // An empty Flow is not fitted: its first dataset must stay where it is dropped.
  const [start] = useState(viewports.get(graph.key) ?? (nodes.length ? undefined : EMPTY_VIEW));
  const [fitsItself] = useState(!start && !scene);
  const cards = nodes.filter((node) => node.type === "collapsed");
  const middles = cards.map(
    ({ id, position: { x, y }, width = 0, height = 0 }) =>
      [id, { x: x + width / 2, y: y + height / 2 }] as const,
  );
  useKeepInView(cards.length ? new Map([...positions, ...middles]) : positions, selection, fit);
  useEffect(() => forgetPointer, []);

  function onNodesChange(changes: NodeChangeset<CanvasNode>) {
    onMove(changes.getByType("position"));
    const picks = changes.getByType("select");
    if (!picks.length) return;
    const changed = new Set(picks.map((pick) => pick.id));
    select((before) => [
      ...before.filter((id) => !graph.zones.has(id) && !changed.has(id)),
      ...picks.filter((pick) => pick.selected).map((pick) => pick.id),
    ]);
  }

  function placeOf({ clientX: x, clientY: y }: Pointing) {
    const position = rounded(screenToFlowPosition({ x, y }));
    return { position, zone: zoneAt(frames, position) };
  }

  function show({ clientX: x, clientY: y }: Pointing, ...groups: Action[][]) {
    if (groups.some((group) => group.length)) setMenu({ x, y, groups });
  }

  function openMenu(event: ReactMouseEvent | MouseEvent, ids: string[]) {
    event.preventDefault();
    select(() => ids);
    const groups = ids.length ? actions.forNodes(ids) : actions.forCanvas(placeOf(event));
    show(event, ...groups);
  }

  function openNodeMenu(event: ReactMouseEvent | MouseEvent, id?: string) {
    openMenu(event, !id ? [] : selection.includes(id) ? selection : [id]);
  }

  /** React Flow unselects only the nodes that it has. */
  function pick(event: ReactMouseEvent, id?: string, toggled = false) {
    if (!id || graph.zones.has(id) || !(event.shiftKey || event.ctrlKey || event.metaKey)) {
      select(() => (id ? [id] : []));
    } else if (!toggled) {
      const others = selection.filter((each) => each !== id && !graph.zones.has(each));
      select(() => (selection.includes(id) ? others : [...others, id]));
    }
  }

  function openEdgeMenu(event: ReactMouseEvent, { data }: ArrowEdge) {
    event.preventDefault();
    if (graph.editable) show(event, [actions.insertRecipe(data?.links ?? [])]);
  }

  function link(item: string, at: Pointing) {
    const landing = landingAt(graph, item, at, paintedAt);
    if (landing?.refusal) notifyError(new Error(landing.refusal));
    else if (landing?.recipe) navigate(paths.recipe(graph.key, landing.recipe.id, { add: item }));
    else if (landing) {
      const { x, y } = placeOf(at).position;
      show(at, actions.newRecipe([item], { at: `${x},${y}` }));
    }
  }

  /** The folder or uploaded dataset under the pointer. */
  function dropTarget(event: DragEvent) {
    const id = (event.target as Element).closest<HTMLElement>(".react-flow__node")?.dataset.id;
    const item = graph.items.get(id ?? paintedAt(event) ?? "");
    return item?.kind === "folder" || item?.source?.type === "upload" ? item : undefined;
  }

  return (
    <ReactFlow
      aria-label="Flow"
      className={scene ? "sketched" : undefined}
      {...(elements ?? { nodes, edges })}
      {...{ nodeTypes, edgeTypes, onNodesChange }}
      fitView={fitsItself}
      fitViewOptions={FIT}
      defaultViewport={start}
      onInit={() => {
        if (start) viewports.set(graph.key, start);
        else if (!fitsItself) fit();
        setReady(true);
      }}
      onMove={(event) => {
        pace.panning = !!event && !!scene;
      }}
      onMoveEnd={(_, viewport) => {
        pace.panning = false;
        viewports.set(graph.key, viewport);
      }}
      onMoveStart={(event) => event && setMenu(null)}
      minZoom={minZoomOf(scene)}
      maxZoom={2}
      nodesDraggable={graph.editable}
      nodesConnectable={graph.editable}
      data-editable={graph.editable}
      connectOnClick={false}
      connectionRadius={0}
      connectionDragThreshold={4}
      onConnectEnd={(event, { fromNode }) => {
        const at = "changedTouches" in event ? event.changedTouches[0] : event;
        if (fromNode && at && graph.editable) link(fromNode.id, at);
      }}
      edgesFocusable={false}
      elevateNodesOnSelect={false}
      zoomOnDoubleClick={false}
      deleteKeyCode={null}
      multiSelectionKeyCode={["Shift", "Control", "Meta"]}
      nodeDragThreshold={3}
      onPaneClick={(event) => pick(event, paintedAt(event))}
      onPointerDownCapture={pointing.startBox}
      onSelectionEnd={pointing.endBox}
      onNodeDragStart={(event, { id }) => {
        if (
          scene &&
          !graph.zones.has(id) &&
          !selection.includes(id) &&
          selection.length > 1 &&
          !event.shiftKey &&
          !event.ctrlKey &&
          !event.metaKey
        )
          select(() => [id]);
      }}
      onNodeClick={(event, { id }) => {
        if (graph.zones.has(id) || (scene && !selection.includes(id))) pick(event, id, true);
        if ((event.target as Element).closest(".port")) show(event, actions.newRecipe([id]));
      }}
      onNodeDoubleClick={(_, node) => actions.press("Enter", [node.id])}
      onNodeContextMenu={(event, { id }) => openNodeMenu(event, id)}
      onSelectionContextMenu={(event) => openMenu(event, selection)}
      onPaneContextMenu={(event) => openNodeMenu(event, paintedAt(event))}
      onEdgeClick={openEdgeMenu}
      onEdgeContextMenu={openEdgeMenu}
      onPointerMove={(event) => {
        const { clientX, clientY } = event;
        pointing.point(event);
        pointer.place = () => placeOf({ clientX, clientY });
      }}
      onPointerLeave={forgetPointer}
      onDragOver={(event) => {
        if (!graph.editable || !event.dataTransfer.types.includes("Files")) return;
        const item = dropTarget(event);
        if (item?.kind === "folder") {
          setDropHint(whyNotFillable(graph, item) || `Drop to upload to ${item.name}`);
        } else if (item) setDropHint(`Drop to add to ${item.name}, or replace its files`);
        else setDropHint("Drop to make a dataset");
      }}
      onDragLeave={() => setDropHint("")}
      onDrop={(event) => {
        const [files, item] = [[...event.dataTransfer.files], dropTarget(event)];
        setDropHint("");
        if (!files.length) return;
        if (!graph.editable) notifyError(new Error(`Nothing was uploaded. ${VIEW_ONLY}`));
        else if (item?.kind === "folder") {
          const refusal = whyNotFillable(graph, item);
          if (refusal) notifyError(new Error(`Nothing was uploaded to ${item.name}. ${refusal}.`));
          else uploadTo(item, dropped(event.dataTransfer));
        } else if (item) openDialog({ kind: "files", item, files });
        else openDialog({ kind: "upload", files, place: placeOf(event) });
      }}
    >
      {!scene && <Background gap={22} size={1.6} color="var(--line-strong)" />}
      {ready && picture && <Sketch {...picture} />}
      <ZoomControls fit={fit} />
      {scene && <SketchMap scene={scene} />}
      {!scene && nodes.length > 0 && (
        <MiniMap<CanvasNode>
          pannable
          zoomable
          ariaLabel="Map of the Flow"
          style={MAP}
          nodeColor={minimapColor}
          nodeBorderRadius={14}
          bgColor="var(--surface)"
          maskColor="color-mix(in srgb, var(--edge) 10%, transparent)"
          maskStrokeColor="var(--line-strong)"
          offsetScale={1}
        />
      )}
      <LinkHint paintedAt={paintedAt} />
      {dropHint && <div className="overlay drop-hint">{dropHint}</div>}
      {menu && <ContextMenu key={`${menu.x} ${menu.y}`} {...menu} onClose={() => setMenu(null)} />}
    </ReactFlow>
  );
}
