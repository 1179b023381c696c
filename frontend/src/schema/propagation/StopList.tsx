import { Anchor } from "@mantine/core";
import { type CSSProperties, useEffect, useRef, useState } from "react";
import { useCanvas } from "../../canvas/store";
import { useGraph } from "../../flow/queries";
import { count, formatNumber } from "../../shell/format";
import { isQuiet, STANDINGS, type Standing, type Stop, standingOf } from "./report";
import type { PartProps } from "./requests";
import { StopRow } from "./StopRow";

const PAGE = 40;

/** The broken ones first, then the rest in dependency order. */
export function StopList({ report, stops, controls }: PartProps) {
  const graph = useGraph();
  const [wanted, setWanted] = useState<Standing | null>(null);
  const [unfolded, setUnfolded] = useState(false);
  const [limit, setLimit] = useState(PAGE);
  const picked = useCanvas(({ selection }) => (selection.length === 1 ? selection[0] : undefined));
  const selected = stops.find(({ id }) => id === picked)?.id ?? graph.parents.get(picked ?? "")?.id;
  const list = useRef<HTMLOListElement>(null);
  // Not on opening, when the summary comes first.
  const revealed = useRef(selected);
  useEffect(() => {
    if (selected !== revealed.current)
      list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    revealed.current = selected;
  }, [selected]);

  const tallies = (Object.keys(STANDINGS) as Standing[])
    .map(
      (standing) =>
        [standing, stops.filter((each) => standingOf(each) === standing).length] as const,
    )
    .filter(([, total]) => total);
  const only = tallies.some(([standing]) => standing === wanted) ? wanted : null;
  const passes = (stop: Stop) =>
    only ? standingOf(stop) === only : unfolded || stop.isSource || !isQuiet(stop);
  const broken = (stop: Stop) => Number(standingOf(stop) === "broken");
  const listed = stops
    .filter((stop) => passes(stop) || (!only && stop.id === selected))
    .sort((a, b) => broken(b) - broken(a));
  const shown = listed.filter((stop, index) => index < limit || stop.id === selected);
  const quiet = stops.filter((stop) => !stop.isSource && isQuiet(stop)).length;
  return (
    <>
      <div className="tallies">
        {tallies.map(([standing, total]) => {
          const { caption, tone, icon: Icon } = STANDINGS[standing];
          return (
            <button
              key={standing}
              type="button"
              title="Show only these"
              aria-pressed={only === standing}
              style={{ "--tone": `var(--${tone})` } as CSSProperties}
              onClick={() => setWanted(only === standing ? null : standing)}
            >
              <Icon size={12} strokeWidth={2.5} />
              {caption} <b>{formatNumber(total)}</b>
            </button>
          );
        })}
      </div>
      <ol ref={list} className="stops" aria-label="Effects">
        {shown.map((stop) => (
          <StopRow key={stop.id} {...{ stop, report, controls }} selected={stop.id === selected} />
        ))}
      </ol>
      {shown.length < listed.length && (
        <Anchor component="button" size="sm" ta="left" onClick={() => setLimit(limit * 3)}>
          Show more ({formatNumber(listed.length - shown.length)} left)
        </Anchor>
      )}
      {quiet > 0 && !only && (
        <Anchor component="button" size="sm" ta="left" onClick={() => setUnfolded(!unfolded)}>
          {unfolded ? "Hide" : "Show"} {count(quiet, "matching recipe")}
        </Anchor>
      )}
    </>
  );
}
