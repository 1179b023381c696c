import {
  CellStyleModule,
  ClientSideRowModelModule,
  type ColDef,
  InfiniteRowModelModule,
  ModuleRegistry,
  themeQuartz,
} from "ag-grid-community";
import { AgGridReact, type AgGridReactProps } from "ag-grid-react";
import { useMemo } from "react";
import type { Column } from "../api/types";

ModuleRegistry.registerModules([CellStyleModule, ClientSideRowModelModule, InfiniteRowModelModule]);

export type Row = (string | null)[];

const theme = themeQuartz.withParams({
  accentColor: "var(--accent)",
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

function Heading({ of: column, numeric }: { of: Column; numeric: boolean }) {
  return (
    <div
      className="ellipsis"
      style={{ textAlign: numeric ? "right" : "left" }}
      title={`${column.name}: ${column.type}`}
    >
      <div className="ellipsis" style={{ fontSize: 13, fontWeight: 600 }}>
        {column.name}
      </div>
      <div className="ellipsis muted" style={{ fontSize: 11.5, fontWeight: 400 }}>
        {column.type}
      </div>
    </div>
  );
}

/** Columns go by position, since a name may be any text. Cells come as text, and stay text. */
function definition(column: Column, index: number, sample: Row[], sortable: boolean): ColDef<Row> {
  const numeric = /^(integer|float|decimal)/.test(column.type);
  const lengths = sample.slice(0, 50).map((row) => row[index]?.length ?? 0);
  const characters = Math.max(column.name.length + 3, column.type.length, ...lengths);
  return {
    colId: String(index),
    headerName: column.name,
    headerComponentParams: {
      innerHeaderComponent: Heading,
      innerHeaderComponentParams: { of: column, numeric },
    },
    type: numeric ? "rightAligned" : undefined,
    initialWidth: Math.min(360, Math.max(104, 30 + 7.8 * characters)),
    sortable,
    valueGetter: ({ data }) => data?.[index],
    valueFormatter: ({ value }) => (value === null ? "null" : (value?.slice(0, 2000) ?? "")),
    cellDataType: false,
    cellStyle: ({ value }) => ({
      color: value === null ? "var(--muted)" : "inherit",
      fontStyle: value === null ? "italic" : "normal",
      fontVariantNumeric: numeric ? "tabular-nums" : "normal",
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

interface Props extends AgGridReactProps<Row> {
  columns: Column[];
  /** The first rows, which decide the widths. */
  sample: Row[];
  total: number;
}

export function Grid({ columns, sample, total, ...props }: Props) {
  const sortable = props.rowModelType === "infinite";
  const columnDefs = useMemo(
    () => [
      { ...ROW_NUMBER, width: 34 + 8 * Math.max(2, String(total).length) },
      ...columns.map((column, index) => definition(column, index, sample, sortable)),
    ],
    [columns, sample, total, sortable],
  );
  return (
    <div style={{ flex: 1, minHeight: 0 }}>
      <AgGridReact<Row>
        {...{ theme, columnDefs }}
        enableCellTextSelection
        ensureDomOrder
        suppressMovableColumns
        suppressMultiSort
        animateRows={false}
        {...props}
      />
    </div>
  );
}
