import { Button, Group, PasswordInput, Select, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Send } from "lucide-react";
import { useState } from "react";
import { ApiError, api, ok } from "../api/client";
import { FormDialog } from "../shell/FormDialog";
import { Notice } from "../shell/Notice";
import { ChannelLoss } from "./ChannelUses";
import { type Channel, refreshChannels } from "./channels";
import { BLANK, destinationOf, unfilled } from "./destinations";
import { MailFields } from "./MailFields";

const KINDS = [
  { value: "mail", label: "Mail" },
  { value: "webhook", label: "Webhook, such as Slack" },
] as const;

export function ChannelDialog({ saved, onClose }: { saved?: Channel; onClose: () => void }) {
  const [original] = useState({
    name: saved?.name ?? "",
    destination: saved ? destinationOf(saved) : BLANK.mail,
  });
  const [draft, setDraft] = useState(original);
  const [missing, setMissing] = useState<string[]>([]);
  const { destination } = draft;
  const name = draft.name.trim();

  const test = useMutation({
    mutationFn: () =>
      ok(api.POST("/api/v1/channel-test/", { body: { destination, channel: saved?.name } })),
  });
  const save = useMutation({
    mutationFn: () => {
      const body = { name, destination };
      if (!saved) return ok(api.POST("/api/v1/channels/", { body }));
      const params = { path: { name: saved.name } };
      return ok(api.PUT("/api/v1/channels/{name}/", { params, body }));
    },
    onSuccess: () => refreshChannels().then(onClose),
  });

  function forget() {
    setMissing([]);
    test.reset();
    if (!save.isPending) save.reset();
  }
  function set(fields: Partial<typeof draft>) {
    setDraft({ ...draft, ...fields });
    forget();
  }
  function attempt(action: () => void, empty: string[]) {
    forget();
    if (empty.length) setMissing(empty);
    else action();
  }

  const error = save.error ?? test.error;
  const path = (error instanceof ApiError && error.field) || "";
  const fields = ["name", ...Object.keys(destination).map((key) => `destination.${key}`)];
  const field = fields.find((each) => `${path}.`.startsWith(`${each}.`));
  const errorAt = (each: string) => {
    if (missing.includes(each)) return "Fill this in";
    if (field !== each) return undefined;
    const [first = ""] = error?.message.split("; destination.") ?? [];
    return first.replace(`${path}: "`, '"').replace(`${path}: `, "It ");
  };
  const empty = unfilled(destination, saved);

  return (
    <FormDialog
      title={saved ? `Edit ${saved.name}` : "New channel"}
      size={540}
      submit="Save"
      dirty={draft !== original}
      busy={save.isPending}
      error={field ? null : error}
      onSubmit={() => attempt(save.mutate, [...(name ? [] : ["name"]), ...empty])}
      onClose={onClose}
      aside={
        <Button
          variant="default"
          leftSection={<Send size={15} />}
          loading={test.isPending}
          onClick={() => attempt(test.mutate, empty)}
        >
          Send a test
        </Button>
      }
    >
      <Group gap="sm" align="start" grow>
        <TextInput
          label="Name"
          placeholder="data-team"
          maxLength={50}
          autoComplete="off"
          data-autofocus
          error={errorAt("name")}
          value={draft.name}
          onChange={(event) => set({ name: event.target.value })}
        />
        <Select
          label="Kind"
          data={KINDS}
          allowDeselect={false}
          value={destination.type}
          onChange={(type) =>
            type && set({ destination: type === saved?.type ? original.destination : BLANK[type] })
          }
        />
      </Group>
      {saved && name.toLowerCase() !== saved.name.toLowerCase() && (
        <ChannelLoss name={saved.name} />
      )}
      {destination.type === "mail" ? (
        <MailFields
          mail={destination}
          onChange={(changed) => set({ destination: changed })}
          errorAt={errorAt}
          hasPassword={!!saved?.mail?.user}
        />
      ) : (
        <PasswordInput
          label="URL"
          description="In Slack, that of an incoming webhook. It is never shown again"
          autoComplete="new-password"
          placeholder={saved?.type === "webhook" ? "Unchanged" : "https://hooks.example.com/…"}
          error={errorAt("destination.url")}
          value={destination.url ?? ""}
          onChange={(event) =>
            set({ destination: { ...destination, url: event.target.value || null } })
          }
        />
      )}
      {test.data && <Notice tone="good">{test.data.message}</Notice>}
    </FormDialog>
  );
}
