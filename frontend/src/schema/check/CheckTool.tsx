import "./check.css";
import { Button, Checkbox, Group, Loader, Text } from "@mantine/core";
import { ShieldCheck } from "lucide-react";
import { useEffect, useMemo } from "react";
import { Link, useSearchParams } from "react-router";
import { listed } from "../../actions/edits";
import { useMarks } from "../../canvas/marks";
import { useGraph } from "../../flow/queries";
import { count } from "../../shell/format";
import { ErrorNotice } from "../../shell/Notice";
import { Placeholder } from "../../shell/Placeholder";
import { paths } from "../../shell/paths";
import { ToolPanel } from "../ToolPanel";
import { returnTo } from "../toolAddress";
import { FindingList } from "./FindingList";
import { marksOf, offerBuild } from "./findings";
import { Outcome } from "./Outcome";
import { OPTION_LABELS } from "./options";
import { type Check, useCheck } from "./useCheck";

const TITLE = "Check consistency";

export function CheckTool() {
  const graph = useGraph();
  const of = useSearchParams()[0].get("of") ?? "";
  const nodes = of.split(",").filter((id) => graph.node(id));
  useEffect(() => returnTo(graph.key, ""), [graph.key]);
  if (nodes.length || !of) return <Panel key={of} nodes={nodes} />;
  return (
    <ToolPanel title={TITLE}>
      <Placeholder icon={ShieldCheck} title="Nothing to check" text="These nodes were deleted.">
        <Button component={Link} to={paths.tool(graph.key, "check")} replace>
          Check the whole Flow
        </Button>
      </Placeholder>
    </ToolPanel>
  );
}

function Panel({ nodes }: { nodes: string[] }) {
  const graph = useGraph();
  const check = useCheck(nodes);
  const { report, error, busy, options } = check;
  const findings = useMemo(
    () => (error ? [] : (report?.findings.filter((each) => graph.node(each.node_id)) ?? [])),
    [report, error, graph],
  );
  useMarks(useMemo(() => marksOf(findings), [findings]));
  const targets = findings.filter(({ fix }) => fix === "build").map((each) => each.node_id);
  return (
    <ToolPanel
      title={TITLE}
      subtitle={nodes.length ? `Of ${listed(graph, nodes)}` : "Of the whole Flow"}
      footer={
        <>
          <OptionFields {...check} />
          <Group gap={8} grow preventGrowOverflow={false}>
            <Button variant="default" disabled={busy} onClick={check.again}>
              Check again
            </Button>
            {/* Any other error may have the build refused. */}
            {targets.length > 1 && targets.length === report?.errors && (
              <Button onClick={() => offerBuild(graph, targets)}>
                Build {count(targets.length, "dataset")}…
              </Button>
            )}
          </Group>
        </>
      }
    >
      {busy ? (
        <Group gap={10} className="check-progress" role="status" wrap="nowrap">
          <Loader size="xs" />
          <Text size="sm">
            {options.slow ? "Checking. Reading whole sources can take a while." : "Checking…"}
          </Text>
        </Group>
      ) : error ? (
        <ErrorNotice error={error} />
      ) : (
        report && <Outcome {...{ report, options }} />
      )}
      <FindingList findings={findings} address={check.address} />
    </ToolPanel>
  );
}

function OptionFields({ options, set }: Check) {
  return (
    <fieldset className="check-options" aria-label="Options">
      {OPTION_LABELS.map(([option, label, description]) => (
        <Checkbox
          key={option}
          size="xs"
          styles={{ description: { fontSize: 11.5, marginTop: 1 } }}
          {...{ label, description }}
          checked={options[option]}
          onChange={(event) => set(option, event.currentTarget.checked)}
        />
      ))}
    </fieldset>
  );
}
