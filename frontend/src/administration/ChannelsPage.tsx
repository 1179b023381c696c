import { Button, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Plus, Send } from "lucide-react";
import { useState } from "react";
import { api, ok } from "../api/client";
import { FormDialog } from "../shell/FormDialog";
import { ErrorNotice } from "../shell/Notice";
import { Placeholder } from "../shell/Placeholder";
import { AdministrationPage } from "./AdministrationPage";
import { ChannelDialog } from "./ChannelDialog";
import { ChannelLoss, ChannelUses } from "./ChannelUses";
import { type Channel, refreshChannels, useChannels } from "./channels";
import { describe } from "./destinations";
import { Row, Rows } from "./rows";

type Open = { to: "edit"; saved?: Channel } | { to: "delete"; channel: Channel } | null;

export function ChannelsPage() {
  const [open, setOpen] = useState<Open>(null);
  const close = () => setOpen(null);
  const { channels, error } = useChannels();
  return (
    <AdministrationPage
      title="Channels"
      about="Mail servers and webhooks through which scenarios can report how a run ended. Passwords and URLs are stored encrypted, and are never shown again."
      action={
        <Button leftSection={<Plus size={15} />} onClick={() => setOpen({ to: "edit" })}>
          New channel
        </Button>
      }
    >
      <ErrorNotice error={error} />
      {channels?.length === 0 && (
        <Placeholder
          icon={Send}
          title="No channels yet"
          text="Add a mail server, or a webhook such as Slack's."
        />
      )}
      {!!channels?.length && (
        <Rows>
          {channels.map((channel) => (
            <Row
              key={channel.name}
              of="channels"
              name={channel.name}
              about={describe(channel)}
              onEdit={() => setOpen({ to: "edit", saved: channel })}
              onDelete={() => setOpen({ to: "delete", channel })}
            >
              <ChannelUses name={channel.name} />
            </Row>
          ))}
        </Rows>
      )}
      {open?.to === "edit" && <ChannelDialog saved={open.saved} onClose={close} />}
      {open?.to === "delete" && <DeleteDialog channel={open.channel} onClose={close} />}
    </AdministrationPage>
  );
}

function DeleteDialog({ channel, onClose }: { channel: Channel; onClose: () => void }) {
  const { name, mail } = channel;
  const remove = useMutation({
    mutationFn: () => ok(api.DELETE("/api/v1/channels/{name}/", { params: { path: { name } } })),
    onSuccess: () => refreshChannels().then(onClose),
  });
  return (
    <FormDialog
      title={`Delete ${name}?`}
      submit="Delete channel"
      danger
      busy={remove.isPending}
      error={remove.error}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      <Text>Its {mail ? "server and password are" : "URL is"} forgotten. Scenarios still run.</Text>
      <ChannelLoss name={name} />
    </FormDialog>
  );
}
