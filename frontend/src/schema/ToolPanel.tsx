import "./tools.css";
import { CloseButton, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { useCloseTool } from "./toolAddress";

interface Props {
  title: string;
  subtitle?: ReactNode;
  /** Called besides leaving the tool's address. */
  onClose?: () => void;
  footer?: ReactNode;
  children: ReactNode;
}

/** The frame of a tool beside the canvas. */
export function ToolPanel({ title, subtitle, onClose, footer, children }: Props) {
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
        <CloseButton
          aria-label={`Close ${title}`}
          onClick={() => {
            onClose?.();
            leave();
          }}
        />
      </header>
      <div className="tool-body">{children}</div>
      {footer && <footer>{footer}</footer>}
    </aside>
  );
}
