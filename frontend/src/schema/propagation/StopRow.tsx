import { Anchor, Button, Group, UnstyledButton } from "@mantine/core";
import { type CSSProperties, useState } from "react";
import { Link, useNavigate } from "react-router";
import { goTo } from "../../canvas/store";
import { useGraph } from "../../flow/queries";
import { paths } from "../../shell/paths";
import {
  acceptableBefore,
  changesIn,
  type Difference,
  isAcceptable,
  type Report,
  STANDINGS,
  type Stop,
  standingOf,
} from "./report";
import type { Controls } from "./requests";

interface Props {
  stop: Stop;
  report: Report;
  controls: Controls;
}

export function StopRow({ selected, ...props }: Props & { selected: boolean }) {
  const { key } = useGraph();
  const { id, name, status, message, outputs, remark, remark_line: line, ...stop } = props.stop;
  const { caption, tone, icon: Icon } = STANDINGS[standingOf(props.stop)];
  // The message of an update only spells its columns out.
  const explains = status === "broken" || status === "blocked" || status === "needs_run";
  const rewriting = props.report.renames.some(
    ({ answer, rewrites }) => answer === "confirmed" && rewrites.includes(id),
  );
  return (
    <li
      aria-label={name}
      aria-current={selected || undefined}
      style={{ "--tone": `var(--${tone})` } as CSSProperties}
    >
      <UnstyledButton className="stop-head" title={`Go to ${name}`} onClick={() => goTo([id])}>
        <b className="ellipsis">{name}</b>
        <span>
          <Icon size={12} strokeWidth={2.5} />
          {caption}
        </span>
      </UnstyledButton>
      {explains && message && (
        <p className="message" data-fault={status === "broken" || undefined}>
          {message}
        </p>
      )}
      {outputs.map(({ item, item_id, difference }) => (
        <Changes key={item_id} difference={difference} item={outputs.length > 1 ? item : ""} />
      ))}
      {stop.isSource && status === "ok" && <p>Its schema already matches its files.</p>}
      {stop.isSource && status === "needs_update" && !outputs.length && (
        <p>The old name becomes an alias, so that files which have it stay readable.</p>
      )}
      {stop.rewritten && (
        <p>{rewriting ? "Accepting rewrites its settings." : "Its settings were rewritten."}</p>
      )}
      {stop.refreshes && <p>Accepting reads its pivot values again, which may add columns.</p>}
      {stop.misfit_checks.map(({ item_id, message }) => (
        <p key={message} className="message" data-fault>
          {message}{" "}
          <Anchor
            component={Link}
            to={paths.dataset(key, item_id, "checks")}
            inherit
            underline="always"
          >
            Open the data checks
          </Anchor>
        </p>
      ))}
      {remark && (
        <p className="message">
          {remark}{" "}
          {line !== null && (
            <Anchor
              component={Link}
              to={paths.recipe(key, id, { line: `${line}` })}
              inherit
              underline="always"
            >
              Go to line {line}
            </Anchor>
          )}
        </p>
      )}
      <Choices {...props} />
    </li>
  );
}

const CHANGES_AT_FIRST = 8;

function Changes({ item, difference }: { item: string; difference: Difference }) {
  const [all, setAll] = useState(false);
  const changes = changesIn(difference);
  const shown = all ? changes : changes.slice(0, CHANGES_AT_FIRST);
  return (
    <div className="column-changes">
      {item && <span className="ellipsis muted">{item}:</span>}
      {shown.map(({ kind, text, label }) => (
        <span key={label} className="ellipsis" data-kind={kind} title={label}>
          {text}
        </span>
      ))}
      {shown.length < changes.length && (
        <Anchor component="button" inherit onClick={() => setAll(true)}>
          {changes.length - shown.length} more
        </Anchor>
      )}
    </div>
  );
}

function Choices({ stop, report, controls }: Props) {
  const graph = useGraph();
  const navigate = useNavigate();
  const { id, status, decision, fault, isSource } = stop;
  const broken = standingOf(stop) === "broken";
  const upstream = broken ? acceptableBefore(graph, report, id) : [];
  const locked = controls.busy || report.state === "running";
  const decide = (decision: Stop["decision"]) => () => controls.decide({ recipe: id, decision });

  async function open() {
    if (upstream.length && !(await controls.accept({ nodes: upstream }))) return;
    const at = { field: fault?.field ?? undefined, line: fault?.line?.toString() };
    navigate(isSource ? paths.dataset(graph.key, id, "settings") : paths.recipe(graph.key, id, at));
  }

  const choice = (label: string, run: () => void, variant = "subtle", disabled = locked) => (
    <Button
      size="compact-xs"
      maw="100%"
      color={variant === "subtle" ? "gray" : undefined}
      onClick={run}
      {...{ variant, disabled }}
    >
      <span className="ellipsis">{label}</span>
    </Button>
  );
  const settled = (status === "updated" || status === "ok") && !stop.refreshes;
  if (settled && !decision) return null;
  const { replacement, job } = (broken && fault) || {};
  return (
    <Group gap={4} mt={2}>
      {isAcceptable(stop, report.options) &&
        choice(
          status === "needs_run" && report.options.rebuild_runtime ? "Accept and run" : "Accept",
          () => controls.accept({ nodes: [id] }),
          "light",
        )}
      {replacement &&
        choice(`Use ${replacement.after} instead`, () => controls.replace(id), "light")}
      {upstream.length
        ? choice("Accept upstream and open", open, "light")
        : choice("Open", open, broken ? "light" : "subtle", false)}
      {job && choice("Run again", () => controls.accept({ nodes: [id] }))}
      {job && choice(`Job ${job}`, () => navigate(paths.job(graph.key, job)), "subtle", false)}
      {decision && choice(decision === "skip" ? "Include again" : "Remove the mark", decide(null))}
      {!decision && !isSource && status !== "blocked" && (
        <>
          {choice("Skip", decide("skip"))}
          {choice("Mark as fine", decide("fine"))}
        </>
      )}
    </Group>
  );
}
