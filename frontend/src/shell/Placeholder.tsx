import { Button, Center, Group, Loader, Stack, Text, ThemeIcon, Title } from "@mantine/core";
import { CircleAlert, type LucideIcon, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useRouteError } from "react-router";

interface Props {
  icon?: LucideIcon;
  title: string;
  text?: string;
  children?: ReactNode;
}

/** Stands where content would, and says what to do next. */
export function Placeholder({ icon: Icon = CircleAlert, title, text, children }: Props) {
  return (
    <Center flex={1} p="xl">
      <Stack align="center" gap={8} maw={480} ta="center">
        <ThemeIcon size={48} radius="xl" variant="light" mb={4}>
          <Icon size={22} />
        </ThemeIcon>
        <Title order={2}>{title}</Title>
        <Text c="dimmed" className="message">
          {text}
        </Text>
        <Group gap="xs" mt={8} justify="center">
          {children}
        </Group>
      </Stack>
    </Center>
  );
}

export function Waiting() {
  return (
    <Center flex={1} p="xl">
      <Loader size="sm" aria-label="Loading" />
    </Center>
  );
}

export function NoSuchPage({ text }: { text?: string }) {
  return (
    <Placeholder icon={SearchX} title="This page cannot be shown" text={text}>
      <Button component="a" href="/" variant="default">
        Go to the projects
      </Button>
    </Placeholder>
  );
}

export function Crashed() {
  return (
    <Placeholder title="This page stopped working" text={String(useRouteError())}>
      <Button onClick={() => location.reload()}>Reload</Button>
    </Placeholder>
  );
}
