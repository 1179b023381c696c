import "./tools.css";
import { CloseButton, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { useCloseTool } from "./toolAddress";

interface Props {
  title: string;
  subtitle?: ReactNode;
  /** What the close button does, if that is more than leaving the tool's address. */
  close?: () => void;
  footer?: ReactNode;
  children: ReactNode;
}

/** The frame of a tool beside the canvas. */
export function ToolPanel({ title, subtitle, close, footer, children }: Props) {
  const leave = useCloseTool();
  return (
    <aside className="tool-panel" aria-label={title}>
      <header>
        <div>
          <Title order={2} lh={1.25}>
            {title}
          </Title>
          {subtitle && (
            <Text c="dimmed" size="sm" className="message" lineClamp={2}>
              {subtitle}
            </Text>
          )}
        </div>
        <CloseButton aria-label={`Close ${title}`} onClick={close ?? leave} />
      </header>
      <div className="tool-body">{children}</div>
      {footer && <footer>{footer}</footer>}
    </aside>
  );
}
