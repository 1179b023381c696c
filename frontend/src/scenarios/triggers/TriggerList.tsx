import { Button, Text } from "@mantine/core";
import { Clock, FileClock, Plus, Terminal } from "lucide-react";
import { ActionMenu } from "../../actions/ActionMenu";
import type { Schemas } from "../../api/types";
import { useGraph } from "../../flow/queries";
import { patched, without } from "../../shell/lists";
import { Notice } from "../../shell/Notice";
import { below, type ListProps, messageAt, type PartProps } from "../faults";
import { NodesField, SecondsField } from "../fields";
import { PartCard, useOpened } from "../PartCard";
import { useOverview } from "../queries";
import type { Scenario, Trigger } from "../types";
import { triggerInWords } from "../words";
import { OnRequest } from "./OnRequest";
import { ScheduleForm } from "./ScheduleForm";
import { toCron, USUAL } from "./schedules";

const ON_REQUEST = -1;

export function TriggerList(props: ListProps<Trigger> & { scenario: Scenario }) {
  const { scenario, list, onChange, faults } = props;
  const graph = useGraph();
  const [open, setOpen] = useOpened(faults);
  const problem = useOverview().data?.get(scenario.id)?.trigger_problem;
  const opening = (index: number) => ({
    isOpen: open === index,
    onToggle: () => setOpen(open === index ? null : index),
  });
  function add(trigger: Trigger) {
    onChange([...list, trigger]);
    setOpen(list.length);
  }
  const additions = [
    {
      label: "On a schedule",
      hint: "Hourly, daily, weekly, monthly, or by cron",
      icon: Clock,
      run: () => add({ type: "schedule", cron: toCron(USUAL), catch_up: "once" }),
    },
    {
      label: "When a source changes",
      hint: "New files, or new rows in a database",
      icon: FileClock,
      disabled: !graph.datasets.some((each) => each.source) && "The Flow has no source",
      run: () => add({ type: "source", sources: [], every_seconds: 60 }),
    },
  ];
  return (
    <>
      {!scenario.active && list.length > 0 && (
        <Notice tone="warning">These do not fire until the scenario is made active.</Notice>
      )}
      {problem && <Notice>{problem}</Notice>}
      {list.map((trigger, index) => {
        const form = {
          set: (fields: Partial<Trigger>) => onChange(patched(list, index, fields)),
          faults: below(faults, index),
        };
        return (
          <PartCard
            key={index}
            label={`Trigger ${index + 1}`}
            icon={trigger.type === "schedule" ? Clock : FileClock}
            summary={triggerInWords(graph, trigger)}
            faults={form.faults}
            {...opening(index)}
            onRemove={() => {
              onChange(without(list, index));
              setOpen(null);
            }}
          >
            {trigger.type === "schedule" ? (
              <ScheduleForm value={trigger} {...form} />
            ) : (
              <SourceForm value={trigger} {...form} />
            )}
          </PartCard>
        );
      })}
      <PartCard
        label="On request"
        icon={Terminal}
        summary="On request: by hand, API or command line"
        {...opening(ON_REQUEST)}
      >
        <OnRequest name={scenario.name} />
      </PartCard>
      <ActionMenu groups={[additions]}>
        <Button variant="subtle" size="compact-sm" w="fit-content" leftSection={<Plus size={14} />}>
          Add trigger
        </Button>
      </ActionMenu>
    </>
  );
}

function SourceForm({ value: trigger, set, faults }: PartProps<Schemas["SourceTrigger"]>) {
  return (
    <>
      <NodesField
        label="Sources"
        placeholder="Choose sources"
        nodes={useGraph().datasets.filter((each) => each.source)}
        value={trigger.sources}
        error={messageAt(faults, "sources")}
        onChange={(sources) => set({ sources })}
      />
      <SecondsField
        label="Look every"
        min={1}
        value={trigger.every_seconds}
        error={messageAt(faults, "every_seconds")}
        onChange={(every_seconds) => set({ every_seconds })}
      />
      <Text size="xs" c="dimmed">
        A run starts once a source has changed and then stayed the same for one look, so that it
        does not read files that are still arriving.
      </Text>
    </>
  );
}
