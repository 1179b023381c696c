import {
  CellStyleModule,
  ClientSideRowModelModule,
  type ColDef,
  type GridApi,
  InfiniteRowModelModule,
  ModuleRegistry,
  ScrollApiModule,
  themeQuartz,
} from "ag-grid-community";
import { AgGridReact, type AgGridReactProps } from "ag-grid-react";
import { ChevronDown } from "lucide-react";
import { type SyntheticEvent, useEffect, useMemo, useState } from "react";
import type { Column } from "../api/types";
import { styleNonce } from "../shell/styleNonce";
import "./grid.css";

ModuleRegistry.registerModules([
  CellStyleModule,
  ClientSideRowModelModule,
  InfiniteRowModelModule,
  ScrollApiModule,
]);

export type Row = (string | null)[];

const theme = themeQuartz.withParams({
  accentColor: "var(--accent)",
  backgroundColor: "var(--surface)",
  browserColorScheme: "inherit",
  borderColor: "var(--line)",
  foregroundColor: "var(--text)",
  headerBackgroundColor: "var(--canvas)",
  fontFamily: "inherit",
  dataFontSize: 13,
  rowHeight: 30,
  headerHeight: 48,
  cellHorizontalPadding: 12,
  columnBorder: { color: "var(--subtle)" },
  rowBorder: { color: "var(--subtle)" },
  wrapperBorder: false,
  wrapperBorderRadius: 0,
});

function Heading({ of: column, numeric, menu }: { of: Column; numeric: boolean; menu: boolean }) {
  return (
    <div
      className="grid-heading"
      title={`${column.name}: ${column.type}`}
      data-name={column.name}
      data-numeric={numeric}
    >
      <div className="ellipsis">{column.name}</div>
      <div className="muted">
        <span className="ellipsis">{column.type}</span>
        {menu && <ChevronDown size={14} />}
      </div>
    </div>
  );
}

interface Look {
  sample: Row[];
  sortable: boolean;
  menu: boolean;
  marked: boolean;
}

/** Where rows are all at hand, a column keeps its width and the grid its place as others change. */
const idOf = (name: string) => `named:${name}`;

/** Values go by position, since a name may be any text. Cells come as text, and stay text. */
function definition(column: Column, index: number, look: Look): ColDef<Row> {
  const { sample, sortable, menu, marked } = look;
  const numeric = /^(integer|float|decimal)/.test(column.type);
  const lengths = sample.slice(0, 50).map((row) => row[index]?.length ?? 0);
  const characters = Math.max(column.name.length + 3, column.type.length + 1, ...lengths);
  return {
    colId: sortable ? String(index) : idOf(column.name),
    headerName: column.name,
    headerComponentParams: {
      innerHeaderComponent: Heading,
      innerHeaderComponentParams: { of: column, numeric, menu },
    },
    headerClass: [
      ...(numeric ? ["ag-right-aligned-header"] : []),
      ...(menu ? ["with-menu"] : []),
      ...(marked ? ["marked"] : []),
    ],
    // A marked column is being changed, so its width follows its values.
    [marked && !sortable ? "width" : "initialWidth"]: Math.min(
      360,
      Math.max(104, 30 + 7.8 * characters),
    ),
    sortable,
    valueGetter: ({ data }) => data?.[index],
    valueFormatter: ({ value }) => (value === null ? "null" : (value?.slice(0, 2000) ?? "")),
    cellDataType: false,
    cellStyle: ({ value }) => ({
      color: value === null ? "var(--muted)" : "inherit",
      background: marked ? "var(--accent-soft)" : "none",
      fontStyle: value === null ? "italic" : "normal",
      fontVariantNumeric: numeric ? "tabular-nums" : "normal",
      textAlign: numeric ? "right" : "left",
      whiteSpace: "pre",
    }),
  };
}

const ROW_NUMBER: ColDef<Row> = {
  colId: "number",
  headerName: "#",
  type: "rightAligned",
  pinned: "left",
  sortable: false,
  resizable: false,
  valueGetter: ({ node }) => (node?.rowIndex ?? 0) + 1,
  cellStyle: { color: "var(--muted)", fontSize: 12 },
};

export interface GridProps extends AgGridReactProps<Row> {
  columns: Column[];
  /** The first rows, which decide the widths. */
  sample: Row[];
  total: number;
  /** Columns to tint and scroll to. */
  marked?: string[];
  /** A column to scroll to and focus, each time that this is another object. Not if sortable. */
  sought?: { name: string };
  /** Makes each header open a menu, at this point. */
  onMenu?: (column: Column, at: { x: number; y: number }) => void;
  /** Changes the definitions of `columns`. Keep it the same function from render to render. */
  adjust?: (definitions: ColDef<Row>[]) => ColDef<Row>[];
}

export function Grid({
  columns,
  sample,
  total,
  marked = [],
  sought,
  onMenu,
  adjust,
  ...props
}: GridProps) {
  const sortable = props.rowModelType === "infinite";
  const menu = !!onMenu;
  const marks = JSON.stringify(marked);
  const columnDefs = useMemo(() => {
    const names: string[] = JSON.parse(marks);
    const definitions = columns.map((column, index) =>
      definition(column, index, { sample, sortable, menu, marked: names.includes(column.name) }),
    );
    return [
      { ...ROW_NUMBER, width: 34 + 8 * Math.max(2, String(total).length) },
      ...(adjust?.(definitions) ?? definitions),
    ];
  }, [columns, sample, total, sortable, menu, marks, adjust]);

  const [api, setApi] = useState<GridApi<Row> | null>(null);
  const markedIds = JSON.stringify(
    marked.map((name) =>
      sortable ? String(columns.findIndex((each) => each.name === name)) : idOf(name),
    ),
  );
  useEffect(() => {
    const ids: string[] = JSON.parse(markedIds);
    for (const id of [ids.at(-1), ids[0]]) {
      if (id !== undefined) api?.ensureColumnVisible(id);
    }
  }, [api, markedIds]);
  useEffect(() => {
    if (!sought) return;
    api?.ensureColumnVisible(idOf(sought.name), "middle");
    api?.setFocusedHeader(idOf(sought.name));
  }, [api, sought]);

  function openMenu(event: SyntheticEvent) {
    const header = (event.target as Element).closest(".with-menu");
    const name = header?.querySelector("[data-name]")?.getAttribute("data-name");
    const column = columns.find((each) => each.name === name);
    if (!header || !column || (event.target as Element).closest(".ag-header-cell-resize")) return;
    event.preventDefault();
    const { left, bottom } = header.getBoundingClientRect();
    onMenu?.(column, { x: left, y: bottom });
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: these events come from the grid's headers
    <div
      style={{ flex: 1, minHeight: 0 }}
      onClick={openMenu}
      onContextMenu={openMenu}
      onKeyDown={(event) => ["Enter", " "].includes(event.key) && openMenu(event)}
    >
      <AgGridReact<Row>
        {...{ theme, columnDefs, styleNonce }}
        enableCellTextSelection
        ensureDomOrder
        suppressMovableColumns
        suppressMultiSort
        suppressColumnMoveAnimation
        suppressScrollOnNewData={!sortable}
        animateRows={false}
        onGridReady={(event) => setApi(event.api)}
        {...props}
      />
    </div>
  );
}
