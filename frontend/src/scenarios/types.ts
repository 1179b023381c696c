import type { Schemas } from "../api/types";

export type Scenario = Schemas["Scenario"];
export type Step = Scenario["steps"][number];
export type StepOf<T extends Step["type"]> = Extract<Step, { type: T }>;
export type Assignment = Schemas["Assignment"];
export type Trigger = Scenario["triggers"][number];
export type Reporter = Scenario["reporters"][number];

/** What the editor holds until it is saved. */
export type Draft = Pick<Scenario, "description" | "steps" | "triggers" | "reporters">;

export type ScenarioStatus = Schemas["ScenarioStatus"];
export type Run = Schemas["ScenarioRunReport"];
export type RunSummary = Schemas["ScenarioRunSummary"];
export type StepOutcome = Schemas["StepOutcome"];
