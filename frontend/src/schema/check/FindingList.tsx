import { Anchor, Button, UnstyledButton } from "@mantine/core";
import { type CSSProperties, useEffect, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { goTo, useCanvas } from "../../canvas/store";
import { useGraph } from "../../flow/queries";
import { formatNumber } from "../../shell/format";
import { paths } from "../../shell/paths";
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
            key={each.node_id}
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
  const [label, fix] = useFix(finding, address);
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
      <Button size="compact-xs" variant="light" w="fit-content" mt={2} onClick={fix}>
        {label}
      </Button>
    </li>
  );
}

function useFix(
  { node_id: id, fix, field, line }: Finding,
  address: string,
): [label: string, run: () => void] {
  const graph = useGraph();
  const { key, recipes } = graph;
  const navigate = useNavigate();
  if (fix === "propagate") {
    const propagate = () => {
      returnTo(key, address);
      navigate(paths.tool(key, "propagate", { from: id }));
    };
    return ["Propagate schema from here", propagate];
  }
  if (fix !== "open") return [fix === "run" ? "Run…" : "Build…", () => offerBuild(graph, [id])];
  if (!recipes.has(id))
    return ["Open settings", () => navigate(paths.dataset(key, id, "settings"))];
  const at = { field: field ?? undefined, line: line?.toString() };
  return ["Open recipe", () => navigate(paths.recipe(key, id, at))];
}
