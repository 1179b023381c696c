import { Group, Text, UnstyledButton } from "@mantine/core";
import { Fragment } from "react";
import type { Column, Item } from "../api/types";
import { valueLabel } from "../partitions/ids";
import { ColumnSelect } from "../recipes/form";
import { TraceButton } from "../schema/lineage/entry";
import { count, formatNumber } from "../shell/format";
import { ErrorNotice } from "../shell/Notice";
import { Waiting } from "../shell/Placeholder";
import { type Entry, inBin, valueIs } from "./filters";
import { Panel } from "./Panel";
import { barHeight, binLabel, type Statistics, share, useStatistics } from "./statistics";
import { useSetParams } from "./useUrl";

interface Props {
  column: Column;
  onFilter: (entries: Entry[]) => void;
}

export function StatisticsPanel({
  item,
  columns,
  ...props
}: Props & { item: Item; columns: Column[] }) {
  const setParams = useSetParams();
  const { data, error } = useStatistics(props.column.name, true);
  const show = (column: string | null) => setParams({ column }, true);
  return (
    <Panel title="Statistics" side="right" width={330} onClose={() => show(null)}>
      <Group gap={6} wrap="nowrap" flex="none">
        <ColumnSelect
          aria-label="Statistics of"
          columns={columns}
          value={props.column.name}
          onChange={show}
        />
        <TraceButton item={item} column={props.column.name} />
      </Group>
      <ErrorNotice error={error} />
      {data ? <Details {...props} of={data} /> : !error && <Waiting />}
    </Panel>
  );
}

function Details({ of, column, onFilter }: Props & { of: Statistics }) {
  const { rows, nulls, histogram, commonest } = of;
  const facts = [
    ["Rows", formatNumber(rows)],
    ["Nulls", `${formatNumber(nulls)} (${share(nulls, rows)})`],
    ["NaN or infinite", of.not_finite ? formatNumber(of.not_finite) : null],
    ["Distinct values", formatNumber(of.distinct ?? 0)],
    ["Minimum", of.min === null ? null : valueLabel(of.min)],
    ["Maximum", of.max === null ? null : valueLabel(of.max)],
    ["Sum", of.sum],
    ["Mean", of.mean],
    ["Median", of.median],
    ["Standard deviation", of.standard_deviation],
  ].filter(([, value]) => value !== null);
  const values = [...commonest, ...(nulls ? [{ value: null, cut: false, rows: nulls }] : [])];
  return (
    <>
      <dl className="column-facts">
        {facts.map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
      {of.not_finite > 0 && of.min !== null && (
        <Text size="xs" c="dimmed">
          From the minimum to the histogram, NaN and infinite values are left out.
        </Text>
      )}
      {histogram.length > 0 && (
        <section aria-label="Histogram">
          <div className="bars large">
            {histogram.map((bin, index) => {
              const label = `${binLabel(bin, of.max)}: ${count(bin.rows, "row")}`;
              return (
                <UnstyledButton
                  key={index}
                  aria-label={label}
                  title={label}
                  disabled={!bin.rows}
                  onClick={() => onFilter(inBin(column, bin, of.max))}
                >
                  <i style={{ height: barHeight(bin.rows, histogram) }} />
                </UnstyledButton>
              );
            })}
          </div>
          <Group justify="space-between" wrap="nowrap" fz={11} c="dimmed">
            <span className="ellipsis">{of.min}</span>
            <span className="ellipsis">{of.max}</span>
          </Group>
        </section>
      )}
      {values.length > 0 && (
        <section className="commonest" aria-label="Commonest values">
          <h3 className="caption">Commonest values</h3>
          {values.map(({ value, cut, rows: times }, index) => (
            <UnstyledButton
              key={index}
              title={value ?? undefined}
              disabled={cut}
              style={{ "--share": `${(100 * times) / rows}%` }}
              onClick={() => onFilter([valueIs(column, value)])}
            >
              <span className="ellipsis">
                {value === null ? <em className="muted">null</em> : valueLabel(value)}
              </span>
              <span>{formatNumber(times)}</span>
              <span className="muted">{share(times, rows)}</span>
            </UnstyledButton>
          ))}
          <Text size="xs" c="dimmed" mt={6}>
            Click a value{histogram.length > 0 && " or a bar"} to show only its rows.
          </Text>
        </section>
      )}
    </>
  );
}
