import { Anchor, Checkbox, Group } from "@mantine/core";
import { Columns3, Lock, type LucideIcon } from "lucide-react";
import { Link } from "react-router";
import type { BuildRequest, Schemas } from "../api/types";
import { quickEdit, update } from "../flow/editing";
import { useGraph } from "../flow/queries";
import { count } from "../shell/format";
import { Notice } from "../shell/Notice";
import { paths } from "../shell/paths";
import { PlanGroup } from "./PlanGroup";
import type { Plan } from "./usePlan";

interface Props {
  plan: Plan;
  request: BuildRequest;
  stale: boolean;
  onAddTarget: (id: string) => void;
  onUpdateSchemas: () => void;
  onSkipMissing: (skip: boolean) => void;
  onLeave: () => void;
}

export function PlanView({ plan, stale, ...fixes }: Props) {
  const { items } = useGraph();
  const { request } = fixes;
  // Those about a spec stand at its field.
  const problems = plan.problems.filter((each) => each.kind !== "partitions");
  const partitioned = plan.groups.some((each) => items.get(each.output_ids[0] ?? "")?.partitioning);
  return (
    <>
      <Group justify="space-between" align="end">
        <h3 className="caption">Plan: {count(plan.total, "activity", "activities")}</h3>
        {request.skip_missing && (
          <Checkbox
            size="xs"
            mb={-4}
            label="Leave out partitions whose inputs have gaps"
            checked
            onChange={() => fixes.onSkipMissing(false)}
          />
        )}
      </Group>
      <div className="plan" aria-busy={stale}>
        {problems.slice(0, 3).map((problem) => (
          <Notice
            key={problem.kind + problem.node}
            tone={problem.kind === "schema" ? "warning" : "error"}
          >
            {problem.message} <Fix problem={problem} updates={plan.schema_updates} {...fixes} />
          </Notice>
        ))}
        {problems.length > 3 && <span className="muted">And {problems.length - 3} more.</span>}
        {plan.warnings.length > 0 && <Notice tone="warning">{plan.warnings.join("\n")}</Notice>}
        {!plan.total && plan.problems.length > 0 && !problems.length && (
          <span className="muted">The plan follows once the partitions are named.</span>
        )}
        {!plan.total && !plan.problems.length && (
          <Notice tone={plan.warnings.length ? "plain" : "good"}>
            {plan.held_back.length || plan.warnings.length
              ? request.skip_missing
                ? "Without those, there is nothing to build."
                : "Nothing that this build may run is outdated."
              : "Nothing here is outdated."}
          </Notice>
        )}
        <ul aria-label="Plan" data-partitioned={partitioned || undefined}>
          {plan.groups.map((group) => (
            <PlanGroup key={group.recipe_id} group={group} request={request} />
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
        {plan.provisional && <Notice tone="info">{plan.provisional}</Notice>}
      </div>
    </>
  );
}

function Line(props: { icon: LucideIcon; color: string; name: string; text: string }) {
  return (
    <li className="line">
      <props.icon size={15} color={`var(--${props.color})`} />
      <b className="ellipsis">{props.name}</b>
      <span />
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
  if (kind === "gap") {
    const to = (tab: string) => paths.dataset(graph.key, node, tab);
    return (
      <Group gap="md" mt={2}>
        {!on.request.skip_missing && (
          <Anchor component="button" type="button" onClick={() => on.onSkipMissing(true)} {...look}>
            Build the others
          </Anchor>
        )}
        <Anchor component={Link} to={to("partitions")} onClick={on.onLeave} {...look}>
          See its partitions
        </Anchor>
        <Anchor component={Link} to={to("settings")} onClick={on.onLeave} {...look}>
          Open its settings
        </Anchor>
      </Group>
    );
  }
  if (kind === "schema" || kind === "missing_explicit") {
    const act = kind === "schema" ? on.onUpdateSchemas : () => on.onAddTarget(node);
    return (
      <Anchor component="button" type="button" onClick={act} {...look}>
        {kind === "schema" ? "Update schemas" : `Also build ${graph.nameOf(node)}`}
      </Anchor>
    );
  }
  if (kind === "data_check") {
    const checks = paths.dataset(graph.key, node, "checks");
    return (
      <Anchor component={Link} to={checks} onClick={on.onLeave} {...look}>
        Open the data checks of {graph.nameOf(node)}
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
