import { Anchor, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Schemas } from "../api/types";
import { useGraph } from "../flow/queries";
import { count } from "../shell/format";
import { paths } from "../shell/paths";

export type PastChange = Schemas["PastChange"];

const VERBS = { added: "Added", changed: "Changed", deleted: "Deleted" };

export function ChangeDetails({ change }: { change: PastChange }) {
  const graph = useGraph();
  const { nodes, more_nodes: more, moved } = change;
  return (
    <div className="change-details">
      {nodes.map(({ id, action, kind, name, fields, more_fields }, index) => (
        <section key={index}>
          <Text size="sm" className="message">
            {VERBS[action]} the {kind}{" "}
            {id && (graph.node(id) || graph.scenarios.has(id)) ? (
              <Anchor
                component={Link}
                to={(graph.scenarios.has(id) ? paths.scenario : paths.flow)(graph.key, id)}
                inherit
                fw={550}
              >
                {name}
              </Anchor>
            ) : (
              <b>{name}</b>
            )}
          </Text>
          <dl>
            {fields.map(({ field, before, after }, at) => (
              <div key={at}>
                <dt>{field}</dt>
                <dd>
                  {before !== null && <del>{before}</del>}
                  {before !== null && after !== null && <span className="muted">→</span>}
                  {after !== null && <ins>{after}</ins>}
                </dd>
              </div>
            ))}
          </dl>
          {more_fields > 0 && <div className="muted">and {count(more_fields, "more field")}</div>}
        </section>
      ))}
      {more > 0 && <div className="muted">and {count(more, "more node")}</div>}
      {moved > 0 && <div className="muted">Placed {count(moved, "node")} on the canvas</div>}
    </div>
  );
}
