import { Button, Group, Paper, Table, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Plus, Send } from "lucide-react";
import { useState } from "react";
import { api, ok } from "../api/client";
import { FormDialog } from "../shell/FormDialog";
import { ErrorNotice } from "../shell/Notice";
import { Placeholder } from "../shell/Placeholder";
import { AdministrationPage } from "./AdministrationPage";
import { AllowedProjects } from "./AllowedProjects";
import { ChannelDialog } from "./ChannelDialog";
import { ChannelLoss, ChannelUses } from "./ChannelUses";
import { type Channel, refreshChannels, useChannels } from "./channels";
import { describe } from "./destinations";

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
        <Paper withBorder radius="lg" px="sm">
          <Table verticalSpacing="sm" layout="fixed">
            <Table.Tbody>
              {channels.map((each) => (
                <Row key={each.name} channel={each} onOpen={setOpen} />
              ))}
            </Table.Tbody>
          </Table>
        </Paper>
      )}
      {open?.to === "edit" && <ChannelDialog saved={open.saved} onClose={close} />}
      {open?.to === "delete" && <DeleteDialog channel={open.channel} onClose={close} />}
    </AdministrationPage>
  );
}

function Row({ channel, onOpen }: { channel: Channel; onOpen: (open: Open) => void }) {
  const { name } = channel;
  return (
    <Table.Tr>
      <Table.Td>
        <Text fw={550} truncate>
          {name}
        </Text>
        <Text c="dimmed" fz="sm" truncate title={describe(channel)}>
          {describe(channel)}
        </Text>
      </Table.Td>
      <Table.Td w={220}>
        <ChannelUses name={name} />
      </Table.Td>
      <Table.Td w={150}>
        <AllowedProjects of="channels" name={name} />
      </Table.Td>
      <Table.Td w={160}>
        <Group gap="xs" justify="end" wrap="nowrap">
          <Button
            size="xs"
            variant="default"
            aria-label={`Edit ${name}`}
            onClick={() => onOpen({ to: "edit", saved: channel })}
          >
            Edit
          </Button>
          <Button
            size="xs"
            variant="default"
            c="red"
            aria-label={`Delete ${name}`}
            onClick={() => onOpen({ to: "delete", channel })}
          >
            Delete
          </Button>
        </Group>
      </Table.Td>
    </Table.Tr>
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
