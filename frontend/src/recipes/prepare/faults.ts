/** Which step a problem belongs to, and how far the rows get without it. */
import type { Problem, Schemas } from "../../api/types";
import type { Step } from "./kind";

/** A problem or a finding, at its step. */
export interface Remark {
  index: number;
  /** Below the step. */
  field: string;
  message: string;
  level: Schemas["Finding"]["level"] | "unfinished" | "error";
}

export function atStep(field: string | null, message: string, level: Remark["level"]) {
  const [, index, below = ""] = /^settings\.steps\.(\d+)\.?(.*)$/.exec(field ?? "") ?? [];
  return index ? { index: Number(index), field: below, message, level } : undefined;
}

/** A value that a step cannot take is found as the query runs, which knows nothing of fields. */
function ofValue(steps: Step[], index: number, message: string): Remark {
  const step = steps[index];
  const field =
    step?.type === "formula" ? "formula" : step && "on_misfit" in step ? "on_misfit" : "";
  return { index, field, message, level: "error" };
}

export function faultOf(problem: Problem | null | undefined, steps: Step[]): Remark | undefined {
  if (!problem) return undefined;
  const { field, message } = problem;
  const [, number, rest = ""] = /^Step (\d+): (.*)/s.exec(message) ?? [];
  if (!field && number) return ofValue(steps, Number(number) - 1, rest);
  return atStep(field, message, /^(Choose|Enter|Add) /.test(message) ? "unfinished" : "error");
}

/** Whether some step may be the cause, though the problem names none. */
export function isStray(problem: Problem | null | undefined): problem is Problem {
  // Looking for a slow step would take that long again, several times over.
  const slow = problem?.message.startsWith("The preview was stopped");
  return problem?.code === "data_error" && !problem.field && !problem.node && !slow;
}

export interface Reached {
  preview: Schemas["RecipePreview"];
  /** How many steps its rows have been through. */
  count: number;
  /** The earliest first. A value that does not fit shows only once later steps are out of the way. */
  faults: Remark[];
}

/** The rows after `count` steps, or else before the first of them that fails. */
export async function reach(
  steps: Step[],
  count: number,
  previewOf: (count: number) => Promise<Reached["preview"]>,
): Promise<Reached> {
  const preview = await previewOf(count);
  let { problem } = preview;
  let fault = faultOf(problem, steps);
  if (!fault && isStray(problem)) {
    let [good, bad] = [-1, count];
    while (bad - good > 1) {
      const middle = (good + bad) >> 1;
      const found = (await previewOf(middle)).problem;
      if (found) [bad, problem] = [middle, found];
      else good = middle;
    }
    if (bad > 0) fault = faultOf(problem, steps) ?? ofValue(steps, bad - 1, problem.message);
  }
  if (!fault || fault.index >= count) return { preview, count, faults: [] };
  const earlier = await reach(steps, fault.index, previewOf);
  return { ...earlier, faults: [...earlier.faults, fault] };
}
