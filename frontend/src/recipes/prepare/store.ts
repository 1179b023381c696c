/** What the step list and the grid beside it share, and the edits that move steps about. */
import { create } from "zustand";
import { without } from "../../shell/lists";
import type { FormProps } from "../form";
import type { Remark } from "./faults";
import type { Settings, Step } from "./kind";

interface State {
  open: number | null;
  /** The step after which the grid shows the rows. By default it shows the result. */
  previewed: number | null;
  /** From the last previews. They follow their steps until the next ones come. */
  faults: Remark[];
  findings: Remark[];
  /** A request to a card, which it answers once. */
  focus: { index: number; form: boolean } | null;
  deleted: { index: number; step: Step } | null;
}

export const useSteps = create<State>(() => ({
  open: null,
  previewed: null,
  faults: [],
  findings: [],
  focus: null,
  deleted: null,
}));

export const resetSteps = () => useSteps.setState(useSteps.getInitialState());

export function stepEdits({ settings, onChange }: FormProps<Settings>) {
  const { steps } = settings;

  /** `moved` gives each step's new position. */
  function rearrange(next: Step[], moved: (index: number) => number | null, more: Partial<State>) {
    const follow = (index: number | null) => (index === null ? null : moved(index));
    const along = (remarks: Remark[]) =>
      remarks.flatMap((each) => {
        const index = moved(each.index);
        return index === null ? [] : { ...each, index };
      });
    useSteps.setState(({ open, previewed, faults, findings }) => ({
      open: follow(open),
      previewed: follow(previewed),
      faults: along(faults),
      findings: along(findings),
      deleted: null,
      ...more,
    }));
    onChange({ ...settings, steps: next });
  }

  const shown = (index: number, form: boolean) => ({
    open: form ? index : null,
    previewed: index,
    focus: { index, form },
  });

  const insert = (index: number, step: Step, more: Partial<State>) =>
    rearrange(steps.toSpliced(index, 0, step), (at) => at + Number(at >= index), more);

  return {
    set: (index: number, step: Step) => onChange({ ...settings, steps: steps.with(index, step) }),
    /** With `form`, it opens. Otherwise the grid only shows what it gives. */
    insert: (index: number, step: Step, form: boolean) => insert(index, step, shown(index, form)),
    replace: (index: number, step: Step, form: boolean) =>
      rearrange(steps.with(index, step), (at) => at, shown(index, form)),
    restore: (index: number, step: Step) => insert(index, step, { focus: { index, form: false } }),
    remove: (index: number) =>
      rearrange(without(steps, index), (at) => (at === index ? null : at - Number(at > index)), {
        deleted: { index, step: steps[index] as Step },
      }),
    move(from: number, to: number) {
      if (to === from || to < 0 || to >= steps.length) return;
      const order = without([...steps.keys()], from).toSpliced(to, 0, from);
      rearrange(
        order.map((at) => steps[at] as Step),
        (at) => order.indexOf(at),
        { focus: { index: to, form: false } },
      );
    },
  };
}

export type StepEdits = ReturnType<typeof stepEdits>;
