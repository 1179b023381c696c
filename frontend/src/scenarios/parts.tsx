/** The small pieces that the scenarios' pages share. */
import { ForEditors } from "../access/readOnly";
import "../recipes/prepare/prepare.css";
import "./scenarios.css";
import { ActionIcon, Button, type ButtonProps, Switch, ThemeIcon, Tooltip } from "@mantine/core";
import { CalendarClock, Ellipsis, Play, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link, NavLink } from "react-router";
import { ActionMenu } from "../actions/ActionMenu";
import { quickEdit, update } from "../flow/editing";
import { useGraph } from "../flow/queries";
import { STATES } from "../jobs/parts";
import { when } from "../shell/format";
import { Placeholder } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { TitleBar } from "../shell/TitleBar";
import { housekeeping, NO_STEPS } from "./commands";
import { useOverview } from "./queries";
import { inZone } from "./times";
import type { Scenario } from "./types";

export function ActiveSwitch({ scenario, label }: { scenario: Scenario; label?: string }) {
  const graph = useGraph();
  const { id, name, active } = scenario;
  const edit = {
    summary: `${active ? "Deactivate" : "Activate"} the scenario ${name}`,
    operations: [update(id, { active: !active })],
  };
  const hint = active ? "Its triggers start it" : "Its triggers are off. It still runs on request";
  return (
    <Tooltip label={hint} refProp="rootRef">
      <Switch
        label={label}
        aria-label="Active"
        withThumbIndicator={false}
        checked={active}
        disabled={!graph.editable}
        onChange={() => quickEdit(graph, edit)}
      />
    </Tooltip>
  );
}

interface RunProps extends ButtonProps {
  hasSteps: boolean;
  onClick: () => void;
}

export function RunButton({ hasSteps, onClick, children = "Run", ...props }: RunProps) {
  if (!useGraph().editable) return null;
  return (
    <Tooltip label={NO_STEPS} disabled={hasSteps}>
      <Button
        {...props}
        leftSection={<Play size={14} />}
        data-disabled={!hasSteps || undefined}
        aria-disabled={!hasSteps}
        onClick={() => hasSteps && onClick()}
      >
        {children}
      </Button>
    </Tooltip>
  );
}

export function ScenarioMenu(props: { scenario: Scenario; unsaved?: boolean; size: number }) {
  return (
    <ForEditors>
      <ActionMenu groups={[housekeeping(props.scenario, props.unsaved)]} position="bottom-end">
        <ActionIcon variant="default" size={props.size} aria-label="Scenario actions">
          <Ellipsis size={16} />
        </ActionIcon>
      </ActionMenu>
    </ForEditors>
  );
}

interface BarProps {
  scenario: Scenario;
  unsaved?: boolean;
  children: ReactNode;
}

/** The head of a scenario's editor, and of its runs. */
export function ScenarioBar({ scenario, unsaved, children }: BarProps) {
  const { key, settings, scenarios, editable } = useGraph();
  const { id } = scenario;
  const { current, last, next_runs: [next] = [] } = useOverview().data?.get(id) ?? {};
  const facts = [
    "Scenario",
    current && `${STATES[current.state].label} now`,
    last &&
      `Last run ${when(last.started_at ?? last.created_at)}: ${STATES[last.state].label.toLowerCase()}`,
    next && `Next run ${inZone(next, settings.timezone)} (${settings.timezone})`,
  ];
  return (
    <TitleBar
      back={{ to: paths.scenarios(key), label: "All scenarios" }}
      icon={
        <ThemeIcon size={34} variant="light">
          <CalendarClock size={18} />
        </ThemeIcon>
      }
      title={scenario.name}
      subtitle={facts.filter(Boolean).join(" · ")}
    >
      {scenarios.has(id) && (
        <>
          <nav className="scenario-views" aria-label="Views">
            <NavLink to={paths.scenario(key, id)} end>
              {editable ? "Edit" : "Steps"}
            </NavLink>
            <NavLink to={paths.run(key, id)}>Runs</NavLink>
          </nav>
          <ActiveSwitch scenario={scenario} label="Active" />
          <ScenarioMenu {...{ scenario, unsaved }} size={36} />
        </>
      )}
      {children}
    </TitleBar>
  );
}

export function NoSuchScenario() {
  return (
    <Placeholder
      icon={SearchX}
      title="This scenario is not in the project"
      text="If it was deleted, Revert in History brings it back."
    >
      <Button component={Link} to={paths.scenarios(useGraph().key)} variant="default">
        Go to the scenarios
      </Button>
    </Placeholder>
  );
}
