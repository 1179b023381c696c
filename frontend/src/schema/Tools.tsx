import { type ComponentType, type ReactNode, useEffect } from "react";
import { Navigate, NavigationType, useNavigationType, useSearchParams } from "react-router";
import { useGraph } from "../flow/queries";
import { CheckTool } from "./check/CheckTool";
import { LineageTool } from "./lineage/LineageTool";
import { PropagationTool } from "./propagation/PropagationTool";
import { rememberedTool, rememberTool } from "./toolAddress";

/** By `?tool=`. Each reads the rest of the address, and draws a `ToolPanel`. */
const TOOLS = new Map<string, ComponentType>([
  ["propagate", PropagationTool],
  ["check", CheckTool],
  ["lineage", LineageTool],
]);

/** The open tool, or else the children. */
export function Tools({ children }: { children: ReactNode }) {
  const { key, editable } = useGraph();
  const toolOf = (name: string | null) =>
    editable || name === "lineage" ? TOOLS.get(name ?? "") : undefined;
  const [search] = useSearchParams();
  const Tool = toolOf(search.get("tool"));
  // A link to the Flow brings the tool back. Back and Forward show just what their address says.
  const linked = useNavigationType() !== NavigationType.Pop;
  const remembered = rememberedTool(key);
  const returning = !Tool && linked && !!toolOf(remembered.get("tool"));
  useEffect(() => {
    if (returning) return;
    const query = new URLSearchParams(Tool ? search : "");
    query.delete("select");
    rememberTool(key, query.toString());
  }, [key, search, Tool, returning]);
  if (Tool) return <Tool />;
  if (!returning) return children;
  const select = search.get("select");
  if (select) remembered.set("select", select);
  return <Navigate to={`?${remembered}`} replace />;
}
