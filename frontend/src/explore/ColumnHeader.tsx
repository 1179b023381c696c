import { UnstyledButton } from "@mantine/core";
import type { CustomHeaderProps } from "ag-grid-react";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useSearchParams } from "react-router";
import type { Column } from "../api/types";
import { isNumeric } from "../recipes/form";
import { count } from "../shell/format";
import { barHeight, barsOf, share, useStatistics } from "./statistics";
import { useSetParams } from "./useUrl";

export const HEADER_HEIGHT = 84;

/** Its name sorts the grid, and its histogram opens its statistics. */
export function ColumnHeader({ of: column, progressSort }: CustomHeaderProps & { of: Column }) {
  const [params] = useSearchParams();
  const setParams = useSetParams();
  const { data, error } = useStatistics(column.name, false);
  const bars = data ? barsOf(data) : [];
  const Arrow = params.has("descending") ? ArrowDown : ArrowUp;
  return (
    <div className="column-header" data-numeric={isNumeric(column)}>
      <UnstyledButton
        tabIndex={-1}
        className="column-name"
        title={`${column.name}: ${column.type}. Click to sort.`}
        onClick={() => progressSort()}
      >
        <div>
          <span className="ellipsis">{column.name}</span>
          {params.get("sort") === column.name && <Arrow size={14} />}
        </div>
        <div className="muted">
          <span className="ellipsis">{column.type}</span>
          {data && (
            <span data-some={data.nulls > 0} title={count(data.nulls, "null")}>
              {share(data.nulls, data.rows)} null
            </span>
          )}
        </div>
      </UnstyledButton>
      <UnstyledButton
        tabIndex={-1}
        className="bars"
        data-values={!data?.histogram.length}
        aria-label={`Statistics of ${column.name}`}
        title={error?.message ?? "Show statistics"}
        onClick={() => setParams({ column: column.name }, true)}
      >
        {bars.map(({ label, rows }, index) => (
          <span key={index} title={`${label}: ${count(rows, "row")}`}>
            <i style={{ height: barHeight(rows, bars) }} />
          </span>
        ))}
      </UnstyledButton>
    </div>
  );
}
