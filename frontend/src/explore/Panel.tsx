import { CloseButton, Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title: string;
  side: "left" | "right";
  width: number;
  onClose: () => void;
  children: ReactNode;
}

export function Panel({ title, side, width, onClose, children }: Props) {
  return (
    <Stack
      component="aside"
      className={`explore-panel ${side}`}
      aria-label={title}
      w={width}
      gap={10}
    >
      <Group justify="space-between">
        <h2 className="caption">{title}</h2>
        <CloseButton size="sm" aria-label={`Close ${title.toLowerCase()}`} onClick={onClose} />
      </Group>
      {children}
    </Stack>
  );
}
