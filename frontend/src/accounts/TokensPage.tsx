import {
  Anchor,
  Button,
  Code,
  Group,
  Paper,
  Stack,
  Table,
  Text,
  TextInput,
  Title,
} from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { CopyIcon } from "../shell/CopyIcon";
import { FormDialog } from "../shell/FormDialog";
import { when } from "../shell/format";
import { Header } from "../shell/Header";
import { ErrorNotice, Notice } from "../shell/Notice";

export function TokensPage() {
  const [name, setName] = useState("");
  const [doomed, setDoomed] = useState<{ id: number; name: string } | null>(null);
  const list = useQuery({ queryKey: ["tokens"], queryFn: () => ok(api.GET("/api/v1/tokens/")) });
  const create = useMutation({
    mutationFn: () => ok(api.POST("/api/v1/tokens/", { body: { name: name.trim() } })),
    onSuccess: () => {
      setName("");
      return list.refetch();
    },
  });
  const revoke = useMutation({
    mutationFn: (token: number) =>
      ok(api.DELETE("/api/v1/tokens/{token}/", { params: { path: { token } } })),
    onSuccess: () => list.refetch().then(() => setDoomed(null)),
  });
  const tokens = list.data?.tokens ?? [];
  const issued = tokens.some(({ id }) => id === create.data?.id) ? create.data : undefined;
  return (
    <>
      <title>API tokens · Flow Studio</title>
      <Header />
      <main className="page">
        <Stack maw={820} mx="auto">
          <Title>API tokens</Title>
          <Text c="dimmed">
            A token lets a script do all that you can. Send it as{" "}
            <Code>Authorization: Bearer TOKEN</Code> to any route of the{" "}
            <Anchor href="/api/docs/" underline="always">
              API reference
            </Anchor>
            .
          </Text>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              create.mutate();
            }}
          >
            <Group align="end" gap="xs">
              <TextInput
                label="What is it for?"
                placeholder="Nightly build"
                flex={1}
                maxLength={100}
                value={name}
                onChange={(event) => setName(event.target.value)}
              />
              <Button type="submit" disabled={!name.trim()} loading={create.isPending}>
                Create token
              </Button>
            </Group>
          </form>
          <ErrorNotice error={list.error ?? create.error} />
          {doomed && (
            <FormDialog
              title={`Revoke ${doomed.name}?`}
              submit="Revoke"
              danger
              busy={revoke.isPending}
              error={revoke.error}
              onSubmit={() => revoke.mutate(doomed.id)}
              onClose={() => setDoomed(null)}
            >
              <Text>Scripts that use it stop working at once. This cannot be undone.</Text>
            </FormDialog>
          )}
          {issued && (
            <Notice tone="good" title="Copy it now: it is not shown again">
              <Group gap={4}>
                <Code bg="var(--surface)" fz="sm" style={{ userSelect: "all" }}>
                  {issued.secret}
                </Code>
                <CopyIcon label="the token" text={issued.secret} />
              </Group>
            </Notice>
          )}
          {tokens.length > 0 && (
            <Paper withBorder radius="lg" px="sm">
              <Table verticalSpacing="sm">
                <Table.Tbody>
                  {tokens.map((token) => (
                    <Table.Tr key={token.id}>
                      <Table.Td fw={550}>{token.name}</Table.Td>
                      <Table.Td c="dimmed">Created {when(token.created_at)}</Table.Td>
                      <Table.Td ta="right">
                        <Button
                          size="xs"
                          variant="default"
                          c="red"
                          onClick={() => setDoomed(token)}
                        >
                          Revoke…
                        </Button>
                      </Table.Td>
                    </Table.Tr>
                  ))}
                </Table.Tbody>
              </Table>
            </Paper>
          )}
        </Stack>
      </main>
    </>
  );
}
