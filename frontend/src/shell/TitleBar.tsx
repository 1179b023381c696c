import { ActionIcon, Group, Text, Title, Tooltip } from "@mantine/core";
import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

interface Props {
  back: { to: string; label: string };
  icon: ReactNode;
  title: string;
  subtitle: ReactNode;
  children?: ReactNode;
}

export function TitleBar({ back, icon, title, subtitle, children }: Props) {
  return (
    <Group className="title-bar" gap="sm" wrap="nowrap">
      <title>{`${title} · Flow Studio`}</title>
      <Tooltip label={back.label}>
        <ActionIcon
          component={Link}
          to={back.to}
          variant="default"
          size={34}
          aria-label={back.label}
        >
          <ArrowLeft size={16} />
        </ActionIcon>
      </Tooltip>
      {icon}
      <div className="ellipsis">
        <Title order={1} fz="lg" className="ellipsis">
          {title}
        </Title>
        <Text c="dimmed" size="xs" truncate>
          {subtitle}
        </Text>
      </div>
      <Group ml="auto" gap="xs" wrap="nowrap" flex="none">
        {children}
      </Group>
    </Group>
  );
}
