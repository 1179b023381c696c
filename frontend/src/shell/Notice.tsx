import { Alert } from "@mantine/core";
import type { ReactNode } from "react";

const COLORS = { error: "red", warning: "yellow", info: "blue", good: "green", plain: "gray" };
const TINTS = { error: "bad", warning: "visual", info: "accent", good: "good", plain: "edge" };
export type Tone = keyof typeof COLORS;

interface Props {
  tone?: Tone;
  title?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = "error", title, children }: Props) {
  const tint = (share: number) =>
    `color-mix(in srgb, var(--${TINTS[tone]}) ${share}%, var(--surface))`;
  return (
    <Alert
      color={COLORS[tone]}
      title={title}
      role={tone === "error" ? "alert" : "status"}
      px="sm"
      py={10}
      flex="none"
      style={{ background: tint(7), border: `1px solid ${tint(28)}` }}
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
