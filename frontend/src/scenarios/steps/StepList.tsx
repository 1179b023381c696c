import { Anchor, Button, Text } from "@mantine/core";
import { Plus } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { ActionMenu } from "../../actions/ActionMenu";
import { useGraph } from "../../flow/queries";
import { patched, without } from "../../shell/lists";
import { useReordering } from "../../shell/useReordering";
import { below, type ListProps } from "../faults";
import { useOpened } from "../PartCard";
import type { Step } from "../types";
import { stepInWords } from "../words";
import { newStep, STEPS } from "./catalogue";
import { StepCard } from "./StepCard";

export function StepList({ list: steps, onChange, faults }: ListProps<Step>) {
  const graph = useGraph();
  const [open, setOpen] = useOpened(faults, steps.length === 1 ? 0 : null);
  const [deleted, setDeleted] = useState<{ index: number; step: Step } | null>(null);
  const [focus, setFocus] = useState<{ index: number; form?: boolean } | null>(null);
  const list = useRef<HTMLOListElement>(null);
  const dragging = useReordering(move);

  useEffect(() => {
    if (!focus) return;
    // A menu that has just closed first gives the focus back.
    const timer = setTimeout(() => {
      const card = list.current?.querySelectorAll(".step")[focus.index];
      const field = focus.form && card?.querySelector<HTMLElement>("[data-first]");
      card?.scrollIntoView({ block: "nearest" });
      (field || card?.querySelector<HTMLElement>(".step-summary"))?.focus({ preventScroll: true });
    }, 20);
    return () => clearTimeout(timer);
  }, [focus]);

  /** The open card stays open, wherever its step goes. */
  function rearrange(next: Step[]) {
    const at = open === null ? -1 : next.indexOf(steps[open] as Step);
    setOpen(at < 0 ? null : at);
    setDeleted(null);
    onChange(next);
  }

  function move(from: number, to: number) {
    if (to < 0 || to >= steps.length || to === from) return;
    rearrange(without(steps, from).toSpliced(to, 0, steps[from] as Step));
    setFocus({ index: to });
  }

  function insert(index: number, step: Step, form = false) {
    rearrange(steps.toSpliced(index, 0, { ...step }));
    if (form) setOpen(index);
    setFocus({ index, form });
  }

  const cards = steps.map((step, index) => (
    <li key={index} {...dragging.item(index)}>
      <StepCard
        value={step}
        set={(fields) => onChange(patched(steps, index, fields))}
        faults={below(faults, index)}
        index={index}
        isLast={index === steps.length - 1}
        isOpen={open === index}
        drag={dragging.handle(index)}
        onToggle={() => setOpen(open === index ? null : index)}
        onMove={(by) => move(index, index + by)}
        onDuplicate={() => insert(index + 1, step, true)}
        onDelete={() => {
          rearrange(without(steps, index));
          setDeleted({ index, step });
        }}
      />
    </li>
  ));
  const undo = deleted && (
    <li key="deleted" className="step-deleted">
      <span className="ellipsis">
        Deleted: {deleted.step.title || stepInWords(graph, deleted.step)}
      </span>
      <Anchor
        component="button"
        inherit
        autoFocus
        onClick={() => insert(deleted.index, deleted.step)}
      >
        Undo
      </Anchor>
    </li>
  );
  const additions = Object.entries(STEPS).map(([type, { label, hint, icon }]) => ({
    ...{ label, hint, icon },
    run: () => insert(steps.length, newStep(type as Step["type"]), true),
  }));
  return (
    <>
      <Text size="sm" c="dimmed">
        {steps.length
          ? "They run in order. Once one fails, the rest are skipped, unless set to run after a failure."
          : "No steps yet. Most scenarios begin with one that builds a dataset."}
      </Text>
      <ol ref={list} className="steps" {...dragging.list}>
        {undo ? cards.toSpliced(deleted.index, 0, undo) : cards}
      </ol>
      <ActionMenu groups={[additions]}>
        <Button variant="light" w="fit-content" leftSection={<Plus size={15} />}>
          Add step
        </Button>
      </ActionMenu>
    </>
  );
}
