import { useState } from "react";
import type { Schemas } from "../api/types";
import { Notice } from "../shell/Notice";
import { Asking } from "./Asking";
import type { FilesDraft, ReadSettings } from "./preview";

export type Question = Schemas["FileQuestion"];
export type Doubts = { warnings: string[]; questions: Question[] };

/** Its wording follows the first file that raises it, while its choices stay. */
export const idOf = ({ choices }: Question) =>
  String(choices.map((each) => JSON.stringify(each.settings)).sort());

export function reasonOf({ reason, warnings }: Question) {
  return warnings.length > 1
    ? `${reason} The answer settles ${warnings.length} such cases.`
    : reason;
}

/** Those that ask nothing. */
export function Warnings({ doubts }: { doubts?: Doubts }) {
  const asked = new Set(doubts?.questions.flatMap((each) => each.warnings));
  return doubts?.warnings
    .filter((warning) => !asked.has(warning))
    .map((warning) => (
      <Notice key={warning} tone="warning">
        {warning}
      </Notice>
    ));
}

interface Props {
  /** Nothing while the files are being read, or cannot be. */
  doubts?: Doubts;
  source: FilesDraft;
  onChange: (settings: ReadSettings) => void;
}

/** For a draft. An answered question stays, so that another answer can be tried. */
export function Questions({ doubts, source, onChange }: Props) {
  const [{ open, seen }, remember] = useState({
    open: [] as Question[],
    seen: new Map<string, Question>(),
  });
  if (doubts && doubts.questions !== open) {
    const latest = doubts.questions.map((each) => [idOf(each), each] as const);
    remember({ open: doubts.questions, seen: new Map([...seen, ...latest]) });
  }
  const holds = ({ settings }: Question["choices"][number]) =>
    Object.entries(settings).every(([name, value]) => source[name as keyof FilesDraft] === value);
  return (
    <>
      {[...seen].map(([id, question]) => {
        const answer = question.choices.find(holds);
        if (!answer && !open.includes(question)) return null;
        const unset = Object.keys(answer?.settings ?? {}).map((name) => [name, undefined]);
        const choices = question.choices.map((each) => ({
          label: each.label,
          chosen: each === answer,
          choose: () => onChange({ ...Object.fromEntries(unset), ...each.settings }),
        }));
        return (
          <Asking key={id} text={question.text} reason={reasonOf(question)} {...{ choices }} />
        );
      })}
      <Warnings doubts={doubts} />
    </>
  );
}
