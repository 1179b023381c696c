import { Anchor, Button, Group, UnstyledButton } from "@mantine/core";
import { type CSSProperties, useEffect, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { goTo, useCanvas } from "../../canvas/store";
import { inputIds } from "../../flow/graph";
import { useGraph } from "../../flow/queries";
import { formatNumber } from "../../shell/format";
import { paths } from "../../shell/paths";
import { RemedyOffer } from "../../sources/remedies";
import { returnTo } from "../toolAddress";
import { type Finding, KINDS, offerBuild } from "./findings";

const PAGE = 40;

const isNote = ({ kind }: Finding) => Number(kind === "unchecked");

export function FindingList({ findings, address }: { findings: Finding[]; address: string }) {
  const [limit, setLimit] = useState(PAGE);
  const picked = useCanvas(({ selection }) => (selection.length === 1 ? selection[0] : undefined));
  const shown = [...findings]
    .sort((a, b) => isNote(a) - isNote(b))
    .filter((each, index) => index < limit || each.node_id === picked);
  return (
    <>
      <ol className="stops" aria-label="Findings">
        {shown.map((each) => (
          <Row
            key={`${each.node_id} ${each.field}`}
            finding={each}
            address={address}
            selected={each.node_id === picked}
          />
        ))}
      </ol>
      {shown.length < findings.length && (
        <Anchor component="button" size="sm" ta="left" onClick={() => setLimit(limit * 3)}>
          Show more ({formatNumber(findings.length - shown.length)} left)
        </Anchor>
      )}
    </>
  );
}

interface RowProps {
  finding: Finding;
  address: string;
  selected: boolean;
}

function Row({ finding, address, selected }: RowProps) {
  const { node, node_id: id, kind, message } = finding;
  const { caption, tone, icon: Icon } = KINDS[kind];
  const fixes = useFixes(finding, address);
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (selected) row.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  return (
    <li
      ref={row}
      aria-label={node}
      aria-current={selected || undefined}
      style={{ "--tone": `var(--${tone})` } as CSSProperties}
    >
      <UnstyledButton className="stop-head" title={`Go to ${node}`} onClick={() => goTo([id])}>
        <b className="ellipsis">{node}</b>
        <span>
          <Icon size={12} strokeWidth={2.5} />
          {caption}
        </span>
      </UnstyledButton>
      <p className="message" data-fault={!isNote(finding) || undefined}>
        {message}
      </p>
      <RemedyOffer remedy={finding.remedy} next="Check again to confirm." />
      <Group gap={4} mt={2}>
        {fixes.map(([label, fix]) => (
          <Button key={label} size="compact-xs" variant="light" maw="100%" onClick={fix}>
            <span className="ellipsis">{label}</span>
          </Button>
        ))}
      </Group>
    </li>
  );
}

type Fix = [label: string, run: () => void];

const MOST_INPUTS = 3;

function useFixes({ node_id: id, fix, field, line, message }: Finding, address: string): Fix[] {
  const graph = useGraph();
  const { key, recipes } = graph;
  const navigate = useNavigate();
  const propagate = (from: string) => () => {
    returnTo(key, address);
    navigate(paths.tool(key, "propagate", { from }));
  };
  if (fix === "propagate") return [["Propagate schema from here", propagate(id)]];
  if (fix !== "open") return [[fix === "run" ? "Run…" : "Build…", () => offerBuild(graph, [id])]];
  const recipe = recipes.get(id);
  if (!recipe && field?.startsWith("checks.")) {
    const to = paths.dataset(key, id, "checks", { edit: field.split(".")[1] });
    return [["Open the data check", () => navigate(to)]];
  }
  if (!recipe) return [["Open settings", () => navigate(paths.dataset(key, id, "settings"))]];

  // A missing column may have been renamed, which a propagation from that input follows.
  const inputs = message.includes("no column") ? [...new Set(inputIds(recipe))] : [];
  const named = inputs.filter((each) => message.startsWith(`${graph.nameOf(each)} has`));
  const at = { field: field ?? undefined, line: line?.toString() };
  return [
    ["Open recipe", () => navigate(paths.recipe(key, id, at))],
    ...(named.length ? named : inputs)
      .slice(0, MOST_INPUTS)
      .map((each): Fix => [`Propagate from ${graph.nameOf(each)}`, propagate(each)]),
  ];
}
