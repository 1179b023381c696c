import { Group, Stack, Text, Title } from "@mantine/core";
import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { useMe } from "../accounts/useMe";
import { Header } from "../shell/Header";
import { ErrorNotice } from "../shell/Notice";
import { Placeholder } from "../shell/Placeholder";

interface Props {
  title: string;
  about: string;
  /** Stands beside the title. */
  action?: ReactNode;
  children: ReactNode;
}

/** Only administrators get to see its children. */
export function AdministrationPage({ title, about, action, children }: Props) {
  const { data: me, error } = useMe();
  return (
    <>
      <title>{`${title} · Flow Studio`}</title>
      <Header />
      <main className="page">
        <Stack maw={820} mx="auto">
          <Group justify="space-between">
            <Title>{title}</Title>
            {me?.administrator && action}
          </Group>
          <Text c="dimmed">{about}</Text>
          <ErrorNotice error={error} />
          {me?.administrator && children}
          {me && !me.administrator && (
            <Placeholder
              icon={Lock}
              title="Only for administrators"
              text="Ask one of them to set up what you need."
            />
          )}
        </Stack>
      </main>
    </>
  );
}
