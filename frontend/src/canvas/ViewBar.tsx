import { Anchor, Paper } from "@mantine/core";
import { useEffect, useMemo } from "react";
import { listed } from "../actions/edits";
import { useGraph } from "../flow/queries";
import { findNodes } from "../flow/search";
import { count } from "../shell/format";
import { useCanvas } from "./store";
import { hiddenBy, setView, useView } from "./view";

function Chip({ text, action, run }: { text: string; action: string; run: () => void }) {
  return (
    <Paper withBorder role="status">
      <span className="ellipsis">{text}</span>
      <Anchor component="button" inherit flex="none" onClick={run}>
        {action}
      </Anchor>
    </Paper>
  );
}

/** Lights the nodes that are found or traced, and says what is highlighted or hidden. */
export function ViewBar() {
  const graph = useGraph();
  const { key } = graph;
  const [search, asked] = [useView(key, "search"), useView(key, "highlighted")];
  const trace = asked?.ids.some((id) => graph.node(id)) ? asked : null;
  const traces = useView(key, "hidden");
  const hidden = useMemo(() => hiddenBy(graph, traces).size, [graph, traces]);
  const traced = useCanvas((canvas) => canvas.traced);
  useEffect(() => {
    const ids = trace
      ? [...trace.ids, ...graph.beyond(trace.ids, trace.direction)]
      : search.trim() && findNodes(graph, search).map(({ node }) => node.id);
    useCanvas.setState({ lit: ids ? new Set(ids) : traced });
    return () => useCanvas.setState({ lit: null });
  }, [graph, search, trace, traced]);
  return (
    <div className="view-bar">
      {trace && (
        <Chip
          text={`Highlighted: ${trace.direction} of ${listed(graph, trace.ids)}`}
          action="Clear"
          run={() => setView(key, { highlighted: null })}
        />
      )}
      {hidden > 0 && (
        <Chip
          text={`${count(hidden, "node is", "nodes are")} hidden`}
          action="Show all"
          run={() => setView(key, { hidden: [] })}
        />
      )}
    </div>
  );
}
