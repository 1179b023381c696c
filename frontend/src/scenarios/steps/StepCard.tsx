import { ActionIcon, Switch, Tooltip } from "@mantine/core";
import { ArrowDown, ArrowUp, Copy, EllipsisVertical, GripVertical, Trash2 } from "lucide-react";
import type { ComponentProps, KeyboardEvent } from "react";
import { Opener } from "../../access/readOnly";
import { ActionMenu } from "../../actions/ActionMenu";
import type { Action } from "../../actions/actions";
import { useGraph } from "../../flow/queries";
import type { PartProps } from "../faults";
import { FaultLine } from "../PartCard";
import type { Step } from "../types";
import { conditionsInWords, stepInWords } from "../words";
import { STEPS } from "./catalogue";
import { StepForm } from "./StepForm";

interface Props extends PartProps<Step> {
  index: number;
  isLast: boolean;
  isOpen: boolean;
  drag: ComponentProps<"div">;
  onToggle: () => void;
  onMove: (by: number) => void;
  onDuplicate: () => void;
  onDelete: () => void;
}

const MOVES: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

export function StepCard({ value: step, set, faults, index, isOpen, onMove, ...props }: Props) {
  const sentence = stepInWords(useGraph(), step);
  const { icon: Icon } = STEPS[step.type];
  const notes = [...(step.title ? [sentence] : []), ...conditionsInWords(step)];

  function onKeyDown(event: KeyboardEvent) {
    const by = MOVES[event.key];
    if (!by || !event.altKey) return;
    event.preventDefault();
    onMove(by);
  }

  const actions: Action[][] = [
    [
      {
        label: "Move up",
        icon: ArrowUp,
        key: "Alt ↑",
        disabled: index === 0 && "It is the first",
        run: () => onMove(-1),
      },
      {
        label: "Move down",
        icon: ArrowDown,
        key: "Alt ↓",
        disabled: props.isLast && "It is the last",
        run: () => onMove(1),
      },
    ],
    [
      { label: "Duplicate", icon: Copy, run: props.onDuplicate },
      { label: "Delete", icon: Trash2, run: props.onDelete },
    ],
  ];

  return (
    <section
      className="step"
      aria-label={`Step ${index + 1}`}
      data-level={faults.length ? "error" : undefined}
      data-previewed={isOpen || undefined}
      data-disabled={!step.enabled || undefined}
    >
      <div className="step-head" {...props.drag}>
        <span className="step-number" title="Drag to move">
          <span>{index + 1}</span>
          <GripVertical size={15} />
        </span>
        <Opener
          className="step-summary"
          aria-expanded={isOpen}
          aria-keyshortcuts="Alt+ArrowUp Alt+ArrowDown"
          onKeyDown={onKeyDown}
          onClick={props.onToggle}
        >
          <Icon size={16} />
          <span>{step.title || sentence}</span>
          {notes.length > 0 && <small>{notes.join(" · ")}</small>}
        </Opener>
        <Tooltip label={step.enabled ? "Disable this step" : "Enable this step"} refProp="rootRef">
          <Switch
            aria-label="Enabled"
            size="xs"
            withThumbIndicator={false}
            checked={step.enabled}
            onChange={(event) => set({ enabled: event.target.checked })}
          />
        </Tooltip>
        <ActionMenu groups={actions} position="bottom-end">
          <ActionIcon aria-label="Step actions" variant="subtle" color="gray" size={26}>
            <EllipsisVertical size={15} />
          </ActionIcon>
        </ActionMenu>
      </div>
      {isOpen && <StepForm value={step} {...{ set, faults }} />}
      <FaultLine faults={faults} />
    </section>
  );
}
