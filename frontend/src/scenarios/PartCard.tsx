/** What the cards of steps, triggers and reporters share. */

import { ActionIcon } from "@mantine/core";
import { CircleAlert, type LucideIcon, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Opener } from "../access/readOnly";
import type { Fault } from "./faults";

/** Which card of a list is open. One that is found at fault opens by itself. */
export function useOpened(faults: Fault[], initial: number | null = null) {
  const [open, setOpen] = useState(initial);
  const first = faults[0] ? Number.parseInt(faults[0].field, 10) : null;
  const [wasSound, setWasSound] = useState(true);
  if (wasSound !== (first === null)) {
    setWasSound(first === null);
    if (first !== null) setOpen(first);
  }
  return [open, setOpen] as const;
}

/** The style sheet hides it where a field of the card shows an error. */
export function FaultLine({ faults: [fault] }: { faults: Fault[] }) {
  if (!fault) return null;
  return (
    <div className="step-remark step-fault" data-level="error">
      <CircleAlert size={14} />
      <span className="message">{fault.message}</span>
    </div>
  );
}

interface Props {
  label: string;
  icon: LucideIcon;
  summary: string;
  note?: ReactNode;
  /** Stands before the button that removes it. */
  control?: ReactNode;
  disabled?: boolean;
  faults?: Fault[];
  isOpen: boolean;
  onToggle: () => void;
  onRemove?: () => void;
  children: ReactNode;
}

export function PartCard({ label, icon: Icon, faults = [], isOpen, onRemove, ...props }: Props) {
  return (
    <section
      className="step part"
      aria-label={label}
      data-level={faults.length ? "error" : undefined}
      data-previewed={isOpen || undefined}
      data-disabled={props.disabled || undefined}
    >
      <div className="step-head">
        <Opener className="step-summary" aria-expanded={isOpen} onClick={props.onToggle}>
          <Icon size={16} />
          <span>{props.summary}</span>
          {props.note && <small>{props.note}</small>}
        </Opener>
        {props.control}
        {onRemove && (
          <ActionIcon
            aria-label={`Remove ${label.toLowerCase()}`}
            variant="subtle"
            color="gray"
            size={26}
            onClick={onRemove}
          >
            <X size={15} />
          </ActionIcon>
        )}
      </div>
      {isOpen && <div className="step-form">{props.children}</div>}
      <FaultLine faults={faults} />
    </section>
  );
}
