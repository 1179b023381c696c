import "./partitions.css";
import type { ReactNode } from "react";
import { ordinalsIn, type Page, WEEKDAYS } from "./periods";

interface Props {
  page: Page;
  weekdays: boolean;
  children: (ordinal: number) => ReactNode;
}

/** One page of the calendar, for a picker or a panel. */
export function PageGrid({ page, weekdays, children }: Props) {
  return (
    <div className="page-grid" style={{ gridTemplateColumns: `repeat(${page.columns}, 1fr)` }}>
      {weekdays && WEEKDAYS.map((day) => <small key={day}>{day}</small>)}
      {page.indent > 0 && <span style={{ gridColumn: `span ${page.indent}` }} />}
      {ordinalsIn(page.span).map(children)}
    </div>
  );
}
