/** Where the Flow's pages tell of the scenarios that name a node. */
import { Anchor, List, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Graph } from "../flow/graph";
import { useGraph } from "../flow/queries";
import { count } from "../shell/format";
import { Notice } from "../shell/Notice";
import { paths } from "../shell/paths";
import { narrowed, pointsTo, scenariosLosing, scenariosNaming } from "./references";
import type { Scenario } from "./types";
import { stepInWords, triggerInWords } from "./words";

function losses(graph: Graph, { steps, triggers }: Scenario, gone: Set<string>): string[] {
  const ofSteps = steps.flatMap((step, index) => {
    const left = narrowed(step, gone);
    if (left === step) return [];
    return left
      ? `Step ${index + 1} becomes “${stepInWords(graph, left)}”.`
      : `Step ${index + 1}, “${stepInWords(graph, step)}”, is removed.`;
  });
  const ofTriggers = triggers.flatMap((trigger) => {
    const left = narrowed(trigger, gone);
    if (left === trigger) return [];
    const fate = left ? `becomes “${triggerInWords(graph, left)}”` : "is removed";
    return `The trigger “${triggerInWords(graph, trigger)}” ${fate}.`;
  });
  return [...ofSteps, ...ofTriggers];
}

/** For a dialog that deletes these nodes. */
export function ScenariosLosing({ graph, gone }: { graph: Graph; gone: Set<string> }) {
  const scenarios = scenariosLosing(graph, gone);
  if (!scenarios.length) return null;
  return (
    <Notice
      tone="warning"
      title={`${count(scenarios.length, "scenario changes", "scenarios change")} with it`}
    >
      <List
        listStyleType="none"
        p={0}
        fz="inherit"
        spacing={4}
        mah={160}
        style={{ overflow: "auto" }}
      >
        {scenarios.map((each) => (
          <List.Item key={each.id}>
            <b>{each.name}</b>: {losses(graph, each, gone).join(" ")}
          </List.Item>
        ))}
      </List>
    </Notice>
  );
}

/** For the side panel. */
export function ScenariosNaming({ id }: { id: string }) {
  const graph = useGraph();
  const ids = new Set([id]);
  const scenarios = scenariosNaming(graph, ids);
  if (!scenarios.length) return null;
  return (
    <section aria-label="Scenarios">
      <h3 className="caption">Scenarios</h3>
      {scenarios.map(({ id, name, steps, triggers }) => (
        <div key={id} className="message" style={{ marginTop: 6 }}>
          <Anchor component={Link} to={paths.scenario(graph.key, id)} size="sm">
            {name}
          </Anchor>
          <Text size="xs" c="dimmed" lineClamp={3}>
            {[
              ...triggers
                .filter((each) => pointsTo(each, ids))
                .map((each) => triggerInWords(graph, each)),
              ...steps
                .filter((each) => pointsTo(each, ids))
                .map((each) => stepInWords(graph, each)),
            ].join("\n")}
          </Text>
        </div>
      ))}
    </section>
  );
}
