import { Anchor, Chip, Group, Input, Select, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "../../api/types";
import { useGraph } from "../../flow/queries";
import { ErrorNotice } from "../../shell/Notice";
import { paths } from "../../shell/paths";
import { messageAt, type PartProps } from "../faults";
import { WholeField } from "../fields";
import { inZone } from "../times";
import {
  DAYS,
  fromCron,
  type Rhythm,
  type Schedule,
  toCron,
  twoDigits,
  USUAL,
  WEEK,
} from "./schedules";
import { useNextRuns } from "./useNextRuns";

type Trigger = Schemas["ScheduleTrigger"];

const RHYTHMS = [
  { value: "hourly", label: "Hourly" },
  { value: "daily", label: "Daily" },
  { value: "weekdays", label: "On weekdays" },
  { value: "weekly", label: "Weekly" },
  { value: "monthly", label: "Monthly" },
  { value: "cron", label: "By cron text" },
];

const CATCHING_UP = [
  { value: "once", label: "Run once, for the last missed time" },
  { value: "each", label: "Run for each missed time" },
];

const MONTH_DAYS = [
  ...Array.from({ length: 31 }, (_, index) => ({
    value: `${index + 1}`,
    label: `Day ${index + 1}`,
  })),
  { value: "L", label: "The last day" },
];

export function ScheduleForm({ value: trigger, set, faults }: PartProps<Trigger>) {
  const { key, settings } = useGraph();
  const common = fromCron(trigger.cron);
  // Text that is being typed stays text, even as it passes through a common schedule.
  const [asText, setAsText] = useState(!common);
  const schedule = asText ? null : common;
  const change = (fields: Partial<Schedule>) =>
    set({ cron: toCron({ ...(common ?? USUAL), ...fields }) });
  const { times, words, error, mistake } = useNextRuns(trigger.cron);
  return (
    <>
      <Group gap={8} wrap="nowrap" align="start">
        <Select
          label="Repeat"
          flex={1}
          data={RHYTHMS}
          value={schedule?.rhythm ?? "cron"}
          onChange={(rhythm) => {
            setAsText(rhythm === "cron");
            if (rhythm !== "cron") change({ rhythm: rhythm as Rhythm });
          }}
        />
        {schedule?.rhythm === "monthly" && (
          <Select
            label="On"
            flex={1}
            data={MONTH_DAYS}
            value={schedule.day}
            onChange={(day) => day && change({ day })}
          />
        )}
        {schedule?.rhythm === "hourly" ? (
          <WholeField
            label="At minute"
            max={59}
            value={schedule.minute}
            onChange={(minute) => change({ minute: Math.min(59, minute) })}
          />
        ) : (
          schedule && <TimeField {...schedule} onChange={change} />
        )}
      </Group>
      {schedule?.rhythm === "weekly" && (
        <Chip.Group
          multiple
          value={schedule.weekdays.map(String)}
          onChange={(days) => days.length && change({ weekdays: days.map(Number) })}
        >
          <Group gap={4} role="group" aria-label="Days" className="weekdays">
            {WEEK.map((day) => (
              <Chip key={day} value={String(day)} size="xs" radius="md" aria-label={DAYS[day]}>
                {DAYS[day]?.slice(0, 3)}
              </Chip>
            ))}
          </Group>
        </Chip.Group>
      )}
      {schedule?.rhythm === "monthly" && Number(schedule.day) > 28 && (
        <Text size="xs" c="var(--warn)">
          A month without day {schedule.day} is left out. Every month has a last day.
        </Text>
      )}
      {!schedule && (
        <TextInput
          label="Cron text"
          description={words ?? "Minute, hour, day of month, month and day of week."}
          classNames={{ input: "mono" }}
          spellCheck={false}
          value={trigger.cron}
          error={mistake ?? messageAt(faults, "cron")}
          onChange={(event) => set({ cron: event.target.value })}
        />
      )}
      <ErrorNotice error={error} />
      {times && (
        <Input.Wrapper
          labelElement="div"
          label={
            <>
              Next runs, in{" "}
              <Anchor
                href={paths.settings(key)}
                target="_blank"
                inherit
                title="The project's time zone"
              >
                {settings.timezone}
              </Anchor>
            </>
          }
        >
          <ol className="next-runs" aria-label="Next runs">
            {times.map((time) => (
              <li key={time}>{inZone(time, settings.timezone)}</li>
            ))}
          </ol>
        </Input.Wrapper>
      )}
      <Select
        label="If the server was down"
        data={CATCHING_UP}
        value={trigger.catch_up}
        onChange={(chosen) => set({ catch_up: chosen as Trigger["catch_up"] })}
      />
    </>
  );
}

type Time = Pick<Schedule, "hour" | "minute">;

function TimeField({ hour, minute, onChange }: Time & { onChange: (time: Time) => void }) {
  // The browser gives no value while a part of it is empty.
  const [partial, setPartial] = useState(false);
  return (
    <TextInput
      type="time"
      label="At"
      w={124}
      flex="none"
      value={partial ? "" : `${twoDigits(hour)}:${twoDigits(minute)}`}
      onBlur={() => setPartial(false)}
      onChange={({ target: { value } }) => {
        setPartial(!value);
        if (value) onChange({ hour: Number(value.slice(0, 2)), minute: Number(value.slice(3, 5)) });
      }}
    />
  );
}
