/** Where each partition stands on the Partitions tab: lines of slots, in shared columns. */
import { compareParts, idLabel, split } from "./ids";
import {
  type Dimension,
  ordinalOf,
  ordinalsIn,
  type Page,
  type Period,
  pageOf,
  shortLabel,
  textOf,
  timePosition,
  WEEKDAYS,
} from "./periods";

interface Place {
  /** Counted from 0. */
  column: number;
  width?: number;
  text: string;
}

export interface Cell extends Place {
  kind: "cell";
  id: string;
  line: number;
  /** A range holds the cells that lie between its ends in both of these. */
  along: number;
  across: number;
}

/** A click on it selects its cells. */
export interface Heading extends Place {
  kind: "title" | "row" | "column";
  cells: Cell[];
}

export class Sheet {
  readonly lines: (Cell | Heading)[][] = [];
  /** By id, in reading order. Has the places of a calendar that have no partition, too. */
  readonly cells = new Map<string, Cell>();

  constructor(
    /** CSS grid tracks. */
    readonly columns: string,
    /** `wide` cells have room for a number of rows, and `named` ones for a value. */
    readonly look: "narrow" | "plain" | "wide" | "named",
  ) {}

  cell(line: number, place: Omit<Cell, "kind" | "line">): Cell {
    const cell: Cell = { kind: "cell", line, ...place };
    this.cells.set(cell.id, cell);
    this.put(line, cell);
    return cell;
  }

  put(line: number, slot: Cell | Heading) {
    while (this.lines.length <= line) this.lines.push([]);
    this.lines[line]?.push(slot);
  }

  between(a: Cell, b: Cell): Cell[] {
    const within = (cell: Cell, axis: "along" | "across") =>
      (cell[axis] - a[axis]) * (cell[axis] - b[axis]) <= 0;
    return [...this.cells.values()].filter(
      (each) => within(each, "along") && within(each, "across"),
    );
  }

  /** The nearest cell on the next line that has any, upward (-1) or downward (1). */
  beyond(from: Cell, step: number): Cell | undefined {
    const distance = (cell: Cell) => Math.abs(cell.column - from.column);
    for (let line = from.line + step; this.lines[line]; line += step) {
      const cells = this.lines[line]?.filter((slot) => slot.kind === "cell") ?? [];
      const [nearest] = cells.sort((a, b) => distance(a) - distance(b));
      // Further off is another month, which has one week more than this one.
      if (nearest && distance(nearest) < 7) return nearest;
    }
  }
}

const sorted = (parts: Iterable<string>) => [...new Set(parts)].sort(compareParts);
const tracks = (count: number, most: number) => `repeat(${count}, minmax(0, ${most}px))`;
const LABELS = "minmax(90px, 150px)";

/** `width` is in pixels. */
export function sheetOf(ids: string[], dimensions: Dimension[], width: number): Sheet {
  const time = timePosition(dimensions);
  const period = dimensions[time]?.period;
  if (!period) return (dimensions.length > 1 && table(ids, width)) || list(ids, width);

  const pages = new Map<number, Filled>();
  const undated = [];
  let last: Filled | undefined;
  for (const id of ids) {
    const parts = split(id);
    const ordinal = ordinalOf(period, parts[time] as string);
    if (ordinal === null) {
      undated.push(id);
      continue;
    }
    if (!last || ordinal < last.span[0] || ordinal > last.span[1]) {
      const page = pageOf(period, ordinal);
      last = pages.get(page.span[0]) ?? { ...page, others: new Set() };
      pages.set(page.span[0], last);
    }
    last.others.add(parts.toSpliced(time, 1).join("|"));
  }
  const filled = [...pages.values()].sort((a, b) => a.span[0] - b.span[0]);
  const calendar = period === "day" && dimensions.length === 1;
  const sheet = calendar
    ? months(filled, width)
    : dimensions.length === 1
      ? strips(filled, period)
      : blocks(filled, period, time);
  const places = calendar ? 7 : PLACES[period] + 1;
  addUndated(sheet, undated, dimensions[time]?.name ?? "", places);
  return sheet;
}

/** A page, with the values that the other dimensions have on it. */
type Filled = Page & { others: Set<string> };

const PLACES = { hour: 24, day: 31, month: 12, year: 10 };

/** Days, as the months of a wall calendar. */
function months(pages: Page[], width: number): Sheet {
  const abreast = Math.max(1, Math.min(pages.length, Math.floor(width / 300)));
  const sheet = new Sheet(
    Array(abreast).fill(tracks(7, 140)).join(" 18px "),
    width / abreast > 640 ? "wide" : "plain",
  );
  let top = 0;
  for (const [index, { title, span, indent }] of pages.entries()) {
    if (index % abreast === 0) top = sheet.lines.length;
    const left = (index % abreast) * 8;
    const cells = ordinalsIn(span).map((along, day) =>
      sheet.cell(top + 2 + Math.floor((indent + day) / 7), {
        id: textOf("day", along),
        text: String(day + 1),
        column: left + ((indent + day) % 7),
        along,
        across: 0,
      }),
    );
    sheet.put(top, { kind: "title", column: left, width: 7, text: title, cells });
    for (const [day, text] of WEEKDAYS.entries()) {
      const column = left + day;
      sheet.put(top + 1, { kind: "column", column, text, cells: inColumn(cells, column) });
    }
  }
  return sheet;
}

const inColumn = (cells: Cell[], column: number) => cells.filter((each) => each.column === column);

/** Hours, months or years: one line for each day, year or decade. */
function strips(pages: Page[], period: Period): Sheet {
  const sheet = new Sheet(
    `96px ${tracks(PLACES[period], 76)}`,
    period === "hour" ? "narrow" : "plain",
  );
  for (const [line, { title, span }] of pages.entries()) {
    const cells: Cell[] = [];
    sheet.put(line, { kind: "row", column: 0, text: title, cells });
    for (const [index, along] of ordinalsIn(span).entries()) {
      const [id, text] = [textOf(period, along), shortLabel(period, along)];
      cells.push(sheet.cell(line, { id, text, column: index + 1, along, across: 0 }));
    }
  }
  return sheet;
}

/** Time from left to right, and the other dimensions downward, one page after the other. */
function blocks(pages: Filled[], period: Period, time: number): Sheet {
  const sheet = new Sheet(`${LABELS} ${tracks(PLACES[period], 64)}`, "plain");
  const all = sorted(pages.flatMap((page) => [...page.others]));
  const ranks = new Map(all.map((other, rank) => [other, rank]));
  for (const { title, span, others } of pages) {
    const top = sheet.lines.length;
    const whole: Cell[] = [];
    sheet.put(top, { kind: "title", column: 0, width: 8, text: title, cells: whole });
    const columns = ordinalsIn(span).map((along, index) => {
      const [column, cells] = [index + 1, [] as Cell[]];
      sheet.put(top + 1, { kind: "column", column, text: shortLabel(period, along), cells });
      return { along, column, cells, part: textOf(period, along) };
    });
    for (const [index, other] of sorted(others).entries()) {
      const [line, row, across] = [top + 2 + index, [] as Cell[], ranks.get(other) as number];
      sheet.put(line, { kind: "row", column: 0, text: idLabel(other), cells: row });
      for (const { along, column, cells, part } of columns) {
        const id = split(other).toSpliced(time, 0, part).join("|");
        const cell = sheet.cell(line, { id, text: "", column, along, across });
        for (const group of [whole, row, cells]) group.push(cell);
      }
    }
  }
  return sheet;
}

/** Rows whose date is null have a partition too, which no calendar has a place for. */
function addUndated(sheet: Sheet, ids: string[], name: string, width: number) {
  if (!ids.length) return;
  const [top, cells] = [sheet.lines.length, [] as Cell[]];
  sheet.put(top, { kind: "title", column: 0, width, text: `Without a value for ${name}`, cells });
  for (const [index, id] of sorted(ids).entries()) {
    const place = { column: 0, width: 4, along: Number.MAX_SAFE_INTEGER, across: index };
    cells.push(sheet.cell(top + 1 + index, { id, text: idLabel(id), ...place }));
  }
}

/** The last dimension from left to right. Null if it has too many values for that. */
function table(ids: string[], width: number): Sheet | null {
  const parts = ids.map((id) => split(id));
  const heads = sorted(parts.map((each) => each.at(-1) as string));
  if (heads.length > (width - 150) / 60) return null;
  const sheet = new Sheet(`${LABELS} ${tracks(heads.length, 140)}`, "plain");
  const columns = heads.map((part, index) => {
    const [column, cells] = [index + 1, [] as Cell[]];
    sheet.put(0, { kind: "column", column, text: idLabel(part), cells });
    return { column, cells, part };
  });
  for (const [across, rest] of sorted(parts.map((each) => each.slice(0, -1).join("|"))).entries()) {
    const row: Cell[] = [];
    sheet.put(across + 1, { kind: "row", column: 0, text: idLabel(rest), cells: row });
    for (const { column, cells, part } of columns) {
      const place = { id: `${rest}|${part}`, text: "", column, along: column, across };
      const cell = sheet.cell(across + 1, place);
      for (const group of [row, cells]) group.push(cell);
    }
  }
  return sheet;
}

function list(ids: string[], width: number): Sheet {
  const abreast = Math.max(1, Math.floor(width / 180));
  const sheet = new Sheet(tracks(abreast, 260), "named");
  for (const [along, id] of sorted(ids).entries()) {
    const place = { id, text: idLabel(id), column: along % abreast, along, across: 0 };
    sheet.cell(Math.floor(along / abreast), place);
  }
  return sheet;
}
