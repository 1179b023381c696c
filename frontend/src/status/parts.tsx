import { Anchor, Group, Paper, Stack, Table, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Schemas } from "../api/types";
import { duration } from "../shell/format";

export type StudioStatus = Schemas["StudioStatus"];

/** By the server's clock, which the browser's need not match. */
export function age({ now }: StudioStatus, since: string): string {
  const seconds = Math.max(0, Math.round((Date.parse(now) - Date.parse(since)) / 1000));
  return seconds < 60 ? `${seconds} s` : duration(seconds * 1000);
}

export function Section(props: { title: string; summary: string; children: ReactNode }) {
  return (
    <Stack component="section" aria-label={props.title} gap="xs">
      <Group justify="space-between" align="baseline">
        <Title order={2}>{props.title}</Title>
        <Text c="dimmed" size="sm">
          {props.summary}
        </Text>
      </Group>
      {props.children}
    </Stack>
  );
}

interface Heading {
  label: string;
  w?: number;
  ta?: "right";
}

export function Listing({ headings, children }: { headings: Heading[]; children: ReactNode }) {
  return (
    <Paper withBorder radius="lg" style={{ overflow: "hidden" }}>
      <Table verticalSpacing={8} horizontalSpacing="md" layout="fixed">
        <Table.Thead>
          <Table.Tr className="caption">
            {headings.map(({ label, ...layout }) => (
              <Table.Th key={label} {...layout}>
                {label}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>{children}</Table.Tbody>
      </Table>
    </Paper>
  );
}

export function RowLink({ to, children }: { to: string; children: ReactNode }) {
  return (
    <Anchor component={Link} to={to} fw={550} fz="inherit" c="inherit" display="block" truncate>
      {children}
    </Anchor>
  );
}

export function Detail({ children }: { children: ReactNode }) {
  return (
    <Text size="xs" c="dimmed" truncate>
      {children}
    </Text>
  );
}
