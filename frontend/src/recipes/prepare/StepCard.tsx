import { ActionIcon, Switch, Tooltip } from "@mantine/core";
import {
  ArrowDown,
  ArrowUp,
  CircleAlert,
  Copy,
  EllipsisVertical,
  Eye,
  GripVertical,
  Info,
  Trash2,
} from "lucide-react";
import { type ComponentProps, type KeyboardEvent, useEffect, useRef } from "react";
import { Opener } from "../../access/readOnly";
import { ActionMenu } from "../../actions/ActionMenu";
import type { Action } from "../../actions/actions";
import type { FormProps } from "../form";
import { kindOf } from "./catalogue";
import type { Remark } from "./faults";
import { Fields, Laid } from "./fields";
import type { Settings, Step } from "./kind";
import { cutTo, useColumnsBefore } from "./stages";
import { stepEdits, useSteps } from "./store";

interface Props {
  form: FormProps<Settings>;
  step: Step;
  index: number;
}

const MOVES: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** Where typing starts in a form that has just opened. */
function focusForm(card: HTMLElement) {
  const inConditions = card.querySelectorAll<HTMLInputElement>("[aria-label=Condition] input");
  const field =
    card.querySelector<HTMLElement>("[data-wanted], .cm-content, [aria-invalid=true]") ??
    [...inConditions].find((each) => each.type !== "hidden" && !each.value);
  field?.focus({ preventScroll: true });
  if (field instanceof HTMLInputElement) field.select();
}

export function StepCard({ drag, ...props }: Props & { drag: ComponentProps<"div"> }) {
  const { form, step, index } = props;
  const { open, previewed, faults, findings, focus } = useSteps();
  const edits = stepEdits(form);
  const [isOpen, isPreviewed] = [open === index, previewed === index];
  const [fault] = step.enabled ? faults.filter((each) => each.index === index) : [];
  const kind = kindOf(step);
  const card = useRef<HTMLElement>(null);

  useEffect(() => {
    if (focus?.index !== index) return;
    // A menu that has just closed first gives the focus back, and a formula's editor takes a turn.
    const timer = setTimeout(() => {
      useSteps.setState({ focus: null });
      if (!card.current) return;
      card.current.scrollIntoView({ block: "nearest" });
      card.current.querySelector<HTMLElement>(".step-summary")?.focus({ preventScroll: true });
      if (focus.form) focusForm(card.current);
    }, 20);
    return () => clearTimeout(timer);
  }, [focus, index]);

  const shownFault = isOpen && fault?.message;
  useEffect(() => {
    const message = card.current?.querySelector(".mantine-InputWrapper-error, .step-fault");
    // Never at the cost of what is being typed.
    const typing = document.activeElement?.closest(".step-form");
    if (shownFault && !typing) message?.scrollIntoView({ block: "nearest" });
  }, [shownFault]);

  function toggle() {
    const focus = { index, form: false };
    if (isOpen) useSteps.setState({ open: null, previewed: isPreviewed ? null : previewed });
    else useSteps.setState({ open: index, previewed: index, focus });
  }

  function onKeyDown(event: KeyboardEvent) {
    const by = MOVES[event.key];
    if (!by || !event.altKey) return;
    event.preventDefault();
    edits.move(index, index + by);
  }

  const last = form.settings.steps.length - 1;
  const actions: Action[][] = [
    [
      {
        label: "Move up",
        icon: ArrowUp,
        key: "Alt ↑",
        disabled: index === 0 && "It is the first",
        run: () => edits.move(index, index - 1),
      },
      {
        label: "Move down",
        icon: ArrowDown,
        key: "Alt ↓",
        disabled: index === last && "It is the last",
        run: () => edits.move(index, index + 1),
      },
    ],
    [
      { label: "Duplicate", icon: Copy, run: () => edits.insert(index + 1, step, true) },
      { label: "Delete", icon: Trash2, run: () => edits.remove(index) },
    ],
  ];

  return (
    <section
      ref={card}
      className="step"
      aria-label={`Step ${index + 1}`}
      data-level={fault?.level}
      data-previewed={isPreviewed || undefined}
      data-disabled={!step.enabled || undefined}
      data-later={(previewed !== null && index > previewed) || undefined}
    >
      <div className="step-head" {...drag}>
        <span className="step-number" title="Drag to move">
          <span>{index + 1}</span>
          <GripVertical size={15} />
        </span>
        <Opener
          className="step-summary"
          aria-expanded={isOpen}
          aria-keyshortcuts="Alt+ArrowUp Alt+ArrowDown"
          {...{ onKeyDown }}
          onClick={toggle}
          onPointerEnter={({ currentTarget }) => {
            currentTarget.title = currentTarget.textContent;
          }}
        >
          <span>{kind.summary(step)}</span>
        </Opener>
        <Tooltip label={isPreviewed ? "Show the result" : "Show the rows after this step"}>
          <ActionIcon
            aria-label="Preview this step"
            aria-pressed={isPreviewed}
            variant={isPreviewed ? "light" : "subtle"}
            color={isPreviewed ? undefined : "gray"}
            size={26}
            onClick={() => useSteps.setState({ previewed: isPreviewed ? null : index })}
          >
            <Eye size={15} />
          </ActionIcon>
        </Tooltip>
        <Tooltip label={step.enabled ? "Disable this step" : "Enable this step"} refProp="rootRef">
          <Switch
            aria-label="Enabled"
            size="xs"
            withThumbIndicator={false}
            checked={step.enabled}
            onChange={(event) => edits.set(index, { ...step, enabled: event.target.checked })}
          />
        </Tooltip>
        <ActionMenu groups={actions} position="bottom-end">
          <ActionIcon aria-label="Step actions" variant="subtle" color="gray" size={26}>
            <EllipsisVertical size={15} />
          </ActionIcon>
        </ActionMenu>
      </div>
      {isOpen && <StepForm key={step.type} {...props} fault={fault} />}
      {fault && <RemarkLine remark={fault} className="step-fault" />}
      {step.enabled &&
        findings
          .filter((each) => each.index === index)
          .map((each, at) => <RemarkLine key={at} remark={each} />)}
    </section>
  );
}

function RemarkLine({ remark, className = "" }: { remark: Remark; className?: string }) {
  const Icon = remark.level === "info" ? Info : CircleAlert;
  return (
    <div className={`step-remark ${className}`} data-level={remark.level}>
      <Icon size={14} />
      <span className="message">{remark.message}</span>
    </div>
  );
}

function StepForm({ form, step, index, fault }: Props & { fault?: Remark }) {
  const kind = kindOf(step);
  const earlier = useSteps((state) => state.faults).find((each) => each.index < index);
  const fields = new Fields({
    value: step,
    onChange: (next) => stepEdits(form).set(index, next),
    fault,
    columns: useColumnsBefore(form, index) ?? [],
    before: cutTo(form, index),
    takes: kind.takes,
  });
  return (
    <div className="step-form">
      {fields.note(
        <>
          <b>{kind.label}.</b> {kind.hint}.
          {earlier && ` It is checked once step ${earlier.index + 1} is right.`}
        </>,
      )}
      <Laid out={kind.form(fields, step)} />
    </div>
  );
}
