import { Anchor } from "@mantine/core";
import { Columns3, Lock, type LucideIcon, Play } from "lucide-react";
import { Link } from "react-router";
import type { Schemas } from "../api/types";
import { quickEdit, update } from "../flow/editing";
import { useGraph } from "../flow/queries";
import { count } from "../shell/format";
import { Notice } from "../shell/Notice";
import { paths } from "../shell/paths";

interface Props {
  plan: Omit<Schemas["PlanReport"], "id">;
  stale: boolean;
  onAddTarget: (id: string) => void;
  onUpdateSchemas: () => void;
  onLeave: () => void;
}

export function PlanView({ plan, stale, ...fixes }: Props) {
  const { activities, problems } = plan;
  return (
    <>
      <h3 className="caption">Plan: {count(activities.length, "activity", "activities")}</h3>
      {problems.slice(0, 3).map((problem) => (
        <Notice
          key={problem.kind + problem.node}
          tone={problem.kind === "schema" ? "warning" : "error"}
        >
          {problem.message} <Fix problem={problem} updates={plan.schema_updates} {...fixes} />
        </Notice>
      ))}
      {problems.length > 3 && <span className="muted">And {problems.length - 3} more.</span>}
      {!activities.length && !problems.length && (
        <Notice tone="good">
          {plan.held_back.length
            ? "Nothing that this build may run is outdated."
            : "Nothing here is outdated."}
        </Notice>
      )}
      <ul className="plan" aria-label="Plan" aria-busy={stale}>
        {activities.map(({ position, outputs, explanation }) => (
          <Line
            key={position}
            icon={Play}
            color="accent"
            name={outputs.join(", ")}
            text={explanation}
          />
        ))}
        {plan.schema_updates.map(({ node, name, explanation }) => (
          <Line
            key={node}
            icon={Columns3}
            color="warn"
            name={name}
            text={`New schema: ${explanation}`}
          />
        ))}
        {plan.held_back.map(({ node, name, explanation }) => (
          <Line key={node} icon={Lock} color="source" name={name} text={explanation} />
        ))}
      </ul>
    </>
  );
}

function Line(props: { icon: LucideIcon; color: string; name: string; text: string }) {
  return (
    <li>
      <props.icon size={15} color={`var(--${props.color})`} />
      <b className="ellipsis">{props.name}</b>
      <span className="muted message">{props.text}</span>
    </li>
  );
}

interface FixProps extends Omit<Props, "plan" | "stale"> {
  problem: Schemas["Problem"];
  updates: Schemas["SchemaNote"][];
}

function Fix({ problem, updates, ...on }: FixProps) {
  const graph = useGraph();
  const { kind, node } = problem;
  const look = { inherit: true, underline: "always" } as const;
  if (kind === "schema" || kind === "missing_explicit") {
    const act = kind === "schema" ? on.onUpdateSchemas : () => on.onAddTarget(node);
    return (
      <Anchor component="button" type="button" onClick={act} {...look}>
        {kind === "schema" ? "Update schemas" : `Also build ${graph.nameOf(node)}`}
      </Anchor>
    );
  }
  if (kind !== "broken" && !(kind === "missing" && graph.items.get(node)?.source)) return null;
  const to =
    kind === "broken" ? paths.recipe(graph.key, node) : paths.dataset(graph.key, node, "settings");
  // The recipe's editor can only show what is wrong once its inputs have their new schemas.
  const operations =
    kind === "broken" ? updates.map((each) => update(each.node, { schema: each.columns })) : [];
  function open() {
    if (operations.length) quickEdit(graph, { summary: "Update schemas", operations });
    on.onLeave();
  }
  return (
    <Anchor component={Link} to={to} onClick={open} {...look}>
      {operations.length ? "Accept the new schemas and open" : "Open"} {graph.nameOf(node)}
    </Anchor>
  );
}
