import { Button, Group, TextInput } from "@mantine/core";
import { Search } from "lucide-react";
import { useMemo, useState } from "react";
import type { Activity, Job } from "../api/types";
import { formatNumber } from "../shell/format";
import { STATES, StateIcon } from "./parts";

type State = Activity["state"];

/** A job this short is taken in at a glance. */
const FEW = 12;

/** The activities that the user asked to see, and the controls to ask with. */
export function useActivityFilter(job: Job) {
  const [state, setState] = useState<State | null>(null);
  const [text, setText] = useState("");
  const shown = useMemo(() => {
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = ({ outputs, recipe, partition }: Activity) => {
      const subject = `${outputs} ${recipe} ${partition ?? ""}`.toLowerCase();
      return words.every((word) => subject.includes(word));
    };
    return job.activities.filter(
      (each) => (!state || each.state === state) && (!words.length || matches(each)),
    );
  }, [job, state, text]);
  const counts = useMemo(() => countStates(job), [job]);
  const controls = job.total > FEW && (
    <Group gap={6} flex="none">
      {(Object.keys(STATES) as State[])
        .filter((each) => counts[each] || each === state)
        .map((each) => (
          <Button
            key={each}
            size="xs"
            fz="sm"
            fw={500}
            variant={each === state ? "light" : "default"}
            aria-pressed={each === state}
            leftSection={
              <span aria-hidden>
                <StateIcon state={each} size={14} />
              </span>
            }
            onClick={() => setState(each === state ? null : each)}
          >
            {formatNumber(counts[each] ?? 0)} {STATES[each].label.toLowerCase()}
          </Button>
        ))}
      <TextInput
        ml="auto"
        w={260}
        size="xs"
        type="search"
        aria-label="Find activities"
        placeholder="Find a dataset or partition"
        leftSection={<Search size={14} />}
        value={text}
        onChange={(event) => setText(event.currentTarget.value)}
      />
    </Group>
  );
  return { shown, controls };
}

function countStates(job: Job) {
  const counts: Partial<Record<State, number>> = {};
  for (const { state } of job.activities) counts[state] = (counts[state] ?? 0) + 1;
  return counts;
}
