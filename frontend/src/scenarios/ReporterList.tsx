import { Anchor, Group, Select, Switch, TagsInput, Text } from "@mantine/core";
import { Mail, TriangleAlert, Webhook } from "lucide-react";
import { useMe } from "../accounts/useMe";
import { useChannels } from "../administration/channels";
import { AddButton } from "../shell/ListButtons";
import { patched, without } from "../shell/lists";
import { ErrorNotice } from "../shell/Notice";
import { below, type ListProps, messageAt, type PartProps } from "./faults";
import { PartCard, useOpened } from "./PartCard";
import type { Reporter } from "./types";
import { inWords } from "./words";

const WHEN = { failure: "If a run fails", success: "If a run succeeds", always: "After every run" };

export function ReporterList({ list, onChange, faults }: ListProps<Reporter>) {
  const { channels, named, error } = useChannels();
  const [open, setOpen] = useOpened(faults);
  const unused = channels?.find((each) => !list.some(({ channel }) => named(channel) === each));
  const first = unused ?? channels?.[0];
  return (
    <>
      {list.map((reporter, index) => {
        const set = (fields: Partial<Reporter>) => onChange(patched(list, index, fields));
        const channel = named(reporter.channel);
        const missing = channels && !channel;
        const mail = channel?.type === "mail";
        const to = reporter.to.length ? reporter.to : (channel?.recipients ?? []);
        const action = mail && to.length ? `mail ${inWords(to)}` : `report to ${reporter.channel}`;
        const problem = missing
          ? `This studio has no channel ${reporter.channel}, so nothing is sent.`
          : mail && !to.length && "It has no recipients, so nothing is sent.";
        const own = below(faults, index);
        return (
          <PartCard
            key={index}
            label={`Reporter ${index + 1}`}
            icon={missing ? TriangleAlert : mail ? Mail : Webhook}
            summary={`${WHEN[reporter.when]}, ${action}`}
            note={problem && <span className="warning">{problem}</span>}
            disabled={!reporter.enabled}
            control={
              <Switch
                aria-label="Enabled"
                size="xs"
                withThumbIndicator={false}
                checked={reporter.enabled}
                onChange={(event) => set({ enabled: event.target.checked })}
              />
            }
            faults={own}
            isOpen={open === index}
            onToggle={() => setOpen(open === index ? null : index)}
            onRemove={() => {
              onChange(without(list, index));
              setOpen(null);
            }}
          >
            <ReporterForm value={reporter} set={set} faults={own} />
          </PartCard>
        );
      })}
      <ErrorNotice error={error} />
      {channels && (!first || !list.length) && (
        <Text size="sm" c="dimmed">
          A reporter tells people how a run ended, by mail or in a chat.{" "}
          {!first && (
            <>
              It needs a channel, and this studio has none yet. <WhoAdds />
            </>
          )}
        </Text>
      )}
      {first && (
        <AddButton
          label="Add reporter"
          onClick={() => {
            onChange([...list, { channel: first.name, when: "failure", to: [], enabled: true }]);
            setOpen(list.length);
          }}
        />
      )}
    </>
  );
}

/** The link opens another tab, so that the draft stays. */
function WhoAdds() {
  if (!useMe().data?.administrator) {
    return "Ask an administrator to add one, under Channels in their account menu.";
  }
  return (
    <>
      As an administrator, you can{" "}
      <Anchor href="/channels" target="_blank" inherit underline="always">
        add a channel
      </Anchor>
      .
    </>
  );
}

function ReporterForm({ value: reporter, set, faults }: PartProps<Reporter>) {
  const { channels = [], named } = useChannels();
  const channel = named(reporter.channel);
  const known = channels.map(({ name, type }) => ({ value: name, label: `${name} (${type})` }));
  const missing = { value: reporter.channel, label: `${reporter.channel} (missing)` };
  const usual = channel?.recipients ?? [];
  return (
    <>
      <Group gap={8} grow align="start">
        <Select
          label="When"
          data={Object.entries(WHEN).map(([value, label]) => ({ value, label }))}
          value={reporter.when}
          onChange={(when) => set({ when: when as Reporter["when"] })}
        />
        <Select
          label="Channel"
          data={channel ? known : [...known, missing]}
          value={channel?.name ?? reporter.channel}
          error={messageAt(faults, "channel")}
          onChange={(name) =>
            name && set({ channel: name, to: named(name)?.type === "webhook" ? [] : reporter.to })
          }
        />
      </Group>
      {channel?.type !== "webhook" && (
        <TagsInput
          label="Recipients"
          placeholder={reporter.to.length ? undefined : "ada@example.com"}
          description={usual.length > 0 && `Left empty: ${inWords(usual)}.`}
          splitChars={[",", ";", " "]}
          value={reporter.to}
          error={messageAt(faults, "to")}
          onChange={(to) => set({ to })}
        />
      )}
      <Text size="xs" c="dimmed">
        {channel ? (
          "An aborted run counts as failed. A report that cannot be sent does not fail the run."
        ) : (
          <WhoAdds />
        )}
      </Text>
    </>
  );
}
