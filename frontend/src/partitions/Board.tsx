// biome-ignore-all lint/a11y/useSemanticElements: a table cannot be laid out as these lines are
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its cell
import { useWindowEvent } from "@mantine/hooks";
import { useVirtualizer } from "@tanstack/react-virtual";
import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useCallback,
  useEffect,
  useEffectEvent,
  useId,
  useRef,
  useState,
} from "react";
import { count, shortRows } from "../shell/format";
import { idLabel } from "./ids";
import type { Cell, Heading, Sheet } from "./sheets";
import { type Partition, type State, StateMark, stateLabel } from "./states";

interface Props {
  sheet: Sheet;
  partitions: Map<string, Partition>;
  states: Map<string, State>;
  selected: Set<string>;
  onSelect: (ids: Set<string>) => void;
  /** The partition to scroll to, each time that this is another object. */
  shown: { id?: string };
  /** What a key does to the selection. */
  keys: Record<string, (() => void) | undefined>;
  onOpen?: () => void;
  describe: (id: string) => ReactNode;
}

const HEIGHTS = { title: 40, column: 22, row: 35, cell: 35 };

export function Board(props: Props) {
  const { sheet, partitions, states, selected, onSelect, shown } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const cursorId = useId();
  const [cursor, setCursor] = useState<string>();
  const [tip, setTip] = useState<{ id: string; box: DOMRect }>();
  /** Where a range starts, and what was selected beside it. */
  const range = useRef({ anchor: "", beside: new Set<string>(), dragging: false });
  const lines = useVirtualizer({
    count: sheet.lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => HEIGHTS[sheet.lines[index]?.[0]?.kind ?? "cell"],
    // The heights are worked out again when this function is another.
    getItemKey: useCallback(
      (index: number) => `${index} ${sheet.lines[index]?.[0]?.kind}`,
      [sheet],
    ),
    overscan: 6,
    paddingStart: 10,
    paddingEnd: 18,
    // A line that the keys reach is shown with the headings above it.
    scrollPaddingStart: HEIGHTS.title + HEIGHTS.column,
  });
  const reveal = useEffectEvent((id?: string) => {
    const cell = sheet.cells.get(id ?? "");
    if (cell) lines.scrollToIndex(cell.line, { align: "center" });
  });
  useEffect(() => reveal(shown.id), [shown]);
  useWindowEvent("pointerup", () => {
    range.current.dragging = false;
  });

  const roomy = sheet.look === "wide" || sheet.look === "named";
  const idsOf = (cells: Cell[]) => cells.map((cell) => cell.id);
  function extendTo(cell: Cell) {
    const { anchor, beside } = range.current;
    setCursor(cell.id);
    onSelect(new Set([...beside, ...idsOf(sheet.between(sheet.cells.get(anchor) ?? cell, cell))]));
  }
  function startAt(cell: Cell, adding: boolean) {
    const beside = new Set(adding ? selected : []);
    const removed = beside.delete(cell.id);
    range.current = { anchor: cell.id, beside, dragging: false };
    setCursor(cell.id);
    onSelect(new Set(removed ? beside : [...beside, cell.id]));
  }
  function press(event: PointerEvent, slot: Cell | Heading) {
    if (event.button !== 0) return;
    const adding = event.ctrlKey || event.metaKey;
    if (slot.kind !== "cell") {
      const present = idsOf(slot.cells).filter((id) => states.has(id));
      return onSelect(new Set([...(adding || event.shiftKey ? selected : []), ...present]));
    }
    if (event.shiftKey && range.current.anchor) extendTo(slot);
    else startAt(slot, adding);
    range.current.dragging = true;
    setTip(undefined);
  }
  function onKeyDown(event: KeyboardEvent) {
    const adding = event.ctrlKey || event.metaKey;
    const cells = [...sheet.cells.values()];
    const from = sheet.cells.get(cursor ?? "");
    const moves: Record<string, (cell: Cell) => Cell | undefined> = {
      ArrowLeft: (cell) => cells[cells.indexOf(cell) - 1],
      ArrowRight: (cell) => cells[cells.indexOf(cell) + 1],
      ArrowUp: (cell) => sheet.beyond(cell, -1),
      ArrowDown: (cell) => sheet.beyond(cell, 1),
      Home: () => cells[0],
      End: () => cells.at(-1),
    };
    const [move, action] = [moves[event.key], props.keys[event.key]];
    if (move) {
      const to = from ? move(from) : (sheet.cells.get(shown.id ?? "") ?? cells[0]);
      if (to && event.shiftKey && range.current.anchor) extendTo(to);
      else if (to && adding) setCursor(to.id);
      else if (to) startAt(to, false);
      if (to) lines.scrollToIndex(to.line);
    } else if (event.key === " " && from) startAt(from, true);
    else if (event.key === "a" && adding) {
      onSelect(new Set(idsOf(cells).filter((id) => states.has(id))));
    } else if (event.key === "Escape") onSelect(new Set());
    else if (action && !adding) action();
    else return;
    event.preventDefault();
  }

  function draw(slot: Cell | Heading) {
    const style = { gridArea: `1 / ${slot.column + 1} / auto / span ${slot.width ?? 1}` };
    const onPointerDown = (event: PointerEvent) => press(event, slot);
    if (slot.kind !== "cell") {
      return (
        <div
          key={slot.column}
          role={slot.kind === "row" ? "rowheader" : "columnheader"}
          className="ellipsis"
          data-heading={slot.kind}
          title={`Select all of ${slot.text}`}
          {...{ style, onPointerDown }}
        >
          {slot.text}
        </div>
      );
    }
    const { id, text } = slot;
    const state = states.get(id);
    const { rows, files } = partitions.get(id) ?? {};
    return (
      <div
        key={slot.column}
        id={id === cursor ? cursorId : undefined}
        role="gridcell"
        className="partition"
        data-state={state}
        aria-label={`${idLabel(id)}: ${stateLabel(state)}`}
        aria-selected={selected.has(id)}
        onDoubleClick={props.onOpen}
        onPointerEnter={({ currentTarget }) => {
          if (range.current.dragging) extendTo(slot);
          else setTip({ id, box: currentTarget.getBoundingClientRect() });
        }}
        onPointerLeave={() => setTip(undefined)}
        {...{ style, onPointerDown }}
      >
        {text && <span className="ellipsis">{text}</span>}
        {roomy && typeof rows === "number" && <small>{shortRows(rows)}</small>}
        {roomy && typeof files === "number" && <small>{count(files, "file")}</small>}
        <StateMark state={state} size={text ? 11 : 13} />
      </div>
    );
  }

  return (
    <>
      <div
        ref={scroller}
        role="grid"
        className="board"
        data-look={sheet.look}
        tabIndex={0}
        aria-label="Partitions"
        aria-multiselectable
        aria-rowcount={sheet.lines.length}
        aria-activedescendant={cursor && cursorId}
        onKeyDown={onKeyDown}
        onScroll={() => setTip(undefined)}
      >
        <div style={{ height: lines.getTotalSize() }}>
          {lines.getVirtualItems().map(({ index, start, size }) => (
            <div
              key={index}
              role="row"
              aria-rowindex={index + 1}
              style={{ top: start, height: size, gridTemplateColumns: sheet.columns }}
            >
              {sheet.lines[index]?.map(draw)}
            </div>
          ))}
        </div>
      </div>
      {tip && (
        <div
          role="tooltip"
          className="board-tip message"
          style={{ left: tip.box.left, bottom: innerHeight - tip.box.top + 6 }}
        >
          {props.describe(tip.id)}
        </div>
      )}
    </>
  );
}
