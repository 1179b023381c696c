import { Alert } from "@mantine/core";
import type { ReactNode } from "react";

const COLORS = { error: "red", warning: "yellow", info: "blue", good: "green", plain: "gray" };
export type Tone = keyof typeof COLORS;

interface Props {
  tone?: Tone;
  title?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = "error", title, children }: Props) {
  const color = COLORS[tone];
  return (
    <Alert
      color={color}
      title={title}
      role={tone === "error" ? "alert" : "status"}
      px="sm"
      py={10}
      flex="none"
      bg={`${color}.0`}
      bd={`1px solid ${color}.2`}
      classNames={{ message: "message" }}
      styles={{ body: { gap: 2, minWidth: 0 }, title: { fontWeight: 600 } }}
    >
      {children}
    </Alert>
  );
}

export function ErrorNotice({ error }: { error: { message: string } | null | undefined }) {
  return error ? <Notice>{error.message}</Notice> : null;
}
