import { Button } from "@mantine/core";
import type { CellContextMenuEvent, ColDef, IDatasource } from "ag-grid-community";
import { Copy, Equal, EqualNot, Sigma } from "lucide-react";
import { type MouseEvent as ReactMouseEvent, useCallback, useMemo, useState } from "react";
import { useNavigate, useSearchParams } from "react-router";
import { ContextMenu, type MenuAt } from "../actions/ActionMenu";
import { keys, refresh } from "../api/queryClient";
import type { Column, Schemas } from "../api/types";
import { checkingColumn } from "../checks/entry";
import { useGraph } from "../flow/queries";
import { idLabel } from "../partitions/ids";
import { dimensionsOf } from "../partitions/states";
import { tracingColumn } from "../schema/lineage/entry";
import { notifyError } from "../shell/notify";
import { ColumnHeader, HEADER_HEIGHT } from "./ColumnHeader";
import { ExploredRows } from "./ExploredRows";
import { type Entry, filterText, narrowed, valueIs } from "./filters";
import { Grid, type Row } from "./Grid";
import { StatisticsPanel } from "./StatisticsPanel";
import { Profiler, ProfilerContext } from "./statistics";
import { BLOCK, type Explored, type Found, fetchRows } from "./useExplored";
import { useSetParams } from "./useUrl";

export function DataTab({ explored }: { explored: Explored }) {
  const setParams = useSetParams();
  const name = useSearchParams()[0].get("column");
  const columns = explored.found?.columns ?? [];
  const inspected = columns.find((each) => each.name === name);
  const toggle = (
    <Button
      variant={inspected ? "light" : "default"}
      size="xs"
      flex="none"
      leftSection={<Sigma size={14} />}
      aria-expanded={!!inspected}
      onClick={() => setParams({ column: inspected ? null : columns[0]?.name }, true)}
    >
      Statistics
    </Button>
  );
  return (
    <ExploredRows explored={explored} tools={toggle}>
      {(found) => <Rows {...{ explored, found, inspected }} />}
    </ExploredRows>
  );
}

/** A row's partition follows its cells. */
function withPartitions({ rows, partitions }: Schemas["MatchingRows"]): Row[] {
  return partitions ? rows.map((row, at) => [...row, idLabel(partitions[at] as string)]) : rows;
}

const PARTITION: ColDef<Row> = {
  colId: "partition",
  pinned: "left",
  sortable: false,
  cellDataType: false,
  valueGetter: ({ data }) => data?.at(-1),
  cellStyle: { color: "var(--muted)", background: "var(--canvas)" },
};

interface Props {
  explored: Explored;
  found: Found;
  inspected?: Column;
}

function Rows({ explored: { item, filter }, found, inspected }: Props) {
  const { key, editable } = useGraph();
  const [params] = useSearchParams();
  const setParams = useSetParams();
  const navigate = useNavigate();
  const [menu, setMenu] = useState<MenuAt | null>(null);
  const { columns } = found;
  const profiler = useMemo(
    () => new Profiler({ key, item: item.id }, found),
    [key, item.id, found],
  );
  const datasource = useMemo(
    (): IDatasource => ({
      async getRows({ startRow: offset, sortModel: [by], successCallback, failCallback }) {
        try {
          const sort = by && found.columns[Number(by.colId)]?.name;
          const query = { ...found.question, offset, sort, descending: by?.sort === "desc" };
          const page = offset || by ? await fetchRows(key, item.id, query) : found;
          if (page.problem) throw new Error(page.problem.message);
          // Rows of two versions must never stand in one grid.
          if (page.stamp !== found.stamp) refresh(keys.derived(key));
          else successCallback(withPartitions(page), page.matching);
        } catch (failure) {
          notifyError(failure as Error);
          failCallback();
        }
      },
    }),
    [key, item.id, found],
  );

  const [sort, descending] = [params.get("sort"), params.has("descending")];
  const longest = found.partitions && Math.max(11, ...found.partitions.map((id) => id.length + 3));
  const dimensions = dimensionsOf(item)
    .map((each) => each.name)
    .join(" · ");
  const adjust = useCallback(
    (definitions: ColDef<Row>[]): ColDef<Row>[] => [
      ...(longest
        ? [
            {
              ...PARTITION,
              headerName: `Partition (${dimensions})`,
              wrapHeaderText: true,
              initialWidth: Math.min(260, 30 + 7.8 * longest),
            },
          ]
        : []),
      ...definitions.map((each, index): ColDef<Row> => {
        const of = columns[index] as Column;
        return {
          ...each,
          headerComponent: ColumnHeader,
          headerComponentParams: { of },
          initialWidth: Math.max(each.initialWidth ?? 0, Math.min(220, 90 + 6 * of.type.length)),
          sort: of.name === sort ? (descending ? "desc" : "asc") : null,
        };
      }),
    ],
    [columns, longest, dimensions, sort, descending],
  );

  const addFilter = (entries: Entry[]) =>
    setParams({ filter: filterText(narrowed(filter, entries)) });

  const forColumn = (column: Column) => [
    { label: "Statistics", icon: Sigma, run: () => setParams({ column: column.name }, true) },
    tracingColumn(key, navigate, item, column.name),
    ...(editable ? [checkingColumn(key, navigate, item, column)] : []),
  ];

  function openHeaderMenu(event: ReactMouseEvent) {
    const id = (event.target as Element).closest(".ag-header-cell")?.getAttribute("col-id");
    const column = id && columns[Number(id)];
    if (!column) return;
    event.preventDefault();
    setMenu({ x: event.clientX, y: event.clientY, groups: [forColumn(column)] });
  }

  function openMenu({ column: cell, value, event }: CellContextMenuEvent<Row>) {
    const column = columns[Number(cell.getColId())];
    if (!column || value === undefined) return;
    const only = (equal: boolean) => ({
      disabled: value?.length > 500 && "It is too long",
      run: () => addFilter([valueIs(column, value, equal)]),
    });
    const copy = {
      label: "Copy value",
      icon: Copy,
      run: () => navigator.clipboard.writeText(value ?? "").catch(notifyError),
    };
    const groups = [
      [
        { label: "Show only rows with this value", icon: Equal, ...only(true) },
        { label: "Hide rows with this value", icon: EqualNot, ...only(false) },
      ],
      [...forColumn(column), ...(window.isSecureContext ? [copy] : [])],
    ];
    const { clientX: x, clientY: y } = event as MouseEvent;
    setMenu({ x, y, groups });
  }

  return (
    <ProfilerContext value={profiler}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it comes from the grid's headers */}
      <div className="fill" onContextMenu={openHeaderMenu}>
        <Grid
          key={JSON.stringify(columns)}
          {...{ columns, adjust, datasource }}
          sample={found.rows}
          total={found.total}
          marked={inspected ? [inspected.name] : []}
          rowModelType="infinite"
          headerHeight={HEADER_HEIGHT}
          cacheBlockSize={BLOCK}
          maxBlocksInCache={50}
          blockLoadDebounceMillis={40}
          preventDefaultOnContextMenu
          onCellContextMenu={openMenu}
          onSortChanged={({ source, columns: changed }) => {
            if (source !== "uiColumnSorted") return;
            const by = changed?.find((each) => each.getSort());
            const name = by && columns[Number(by.getColId())]?.name;
            setParams({ sort: name, descending: by?.getSort() === "desc" ? "true" : null }, true);
          }}
        />
      </div>
      {inspected && (
        <StatisticsPanel item={item} columns={columns} column={inspected} onFilter={addFilter} />
      )}
      {menu && <ContextMenu {...menu} onClose={() => setMenu(null)} />}
    </ProfilerContext>
  );
}
