/** One version's report. */
import { Table, Text } from "@mantine/core";
import { lazy, Suspense } from "react";
import { valueLabel } from "../partitions/ids";
import { Card } from "../settings/Card";
import { count } from "../shell/format";
import { Notice } from "../shell/Notice";
import { Waiting } from "../shell/Placeholder";
import { Bars } from "./Bars";
import { ConfusionMatrix } from "./ConfusionMatrix";
import { Handling, Warnings } from "./Handling";
import {
  ALGORITHMS,
  beatsBaseline,
  METRICS,
  mainMetric,
  metricText,
  quantity,
  type Report,
} from "./words";

const ResidualPlot = lazy(async () => ({ default: (await import("./ResidualPlot")).ResidualPlot }));

/** A matrix of more classes takes the page's whole width. */
const MOST_BESIDE = 5;

export function Results({ report }: { report: Report }) {
  const { confusion, target, metric, warnings } = report;
  const weighed = report.features.filter((each) => each.importance != null);
  return (
    <>
      <Verdict report={report} />
      <Warnings warnings={warnings} />
      <Card title="Metrics">
        <Metrics report={report} />
      </Card>
      <div className="side-by-side" data-wide={(confusion?.labels.length ?? 0) > MOST_BESIDE}>
        {confusion ? (
          <Card title="Confusion matrix">
            <ConfusionMatrix {...confusion} />
          </Card>
        ) : (
          <Card title="Residuals">
            <Text size="sm" c="dimmed">
              Each dot is a row of the test set. Above the line the model guessed too low, and below
              it too high. A pattern means that it has missed something.
            </Text>
            <Suspense fallback={<Waiting />}>
              <ResidualPlot target={target.name} points={report.residuals} />
            </Suspense>
          </Card>
        )}
        <Card title="Feature importance">
          <Text size="sm" c="dimmed">
            {weighed.length
              ? `How much worse ${METRICS[metric].label} gets when a feature's values are shuffled. Features that tell the same thing can hide each other.`
              : `It cannot be measured, as the test set does not define ${METRICS[metric].label}.`}
          </Text>
          <Bars
            label="Importance"
            bars={weighed.map(({ column, importance }) => ({
              name: column.name,
              size: importance ?? 0,
              text: metricText(metric, importance),
            }))}
          />
        </Card>
      </div>
      <Card title="How the data was handled">
        <Handling outline={report} />
        <Text size="xs" c="dimmed">
          {report.refitted && "After it was measured, the model learnt from the test set too. "}
          Seed {report.seed}, scikit-learn {report.scikit_learn}.
        </Text>
      </Card>
    </>
  );
}

function Verdict({ report }: { report: Report }) {
  const { task, target, metrics, baseline_prediction: guess } = report;
  const beats = beatsBaseline(report);
  const plain = task === "classification" ? "accuracy" : "mae";
  const { value, baseline } = metrics.find((each) => each.metric === plain) ?? {};
  const [own, trivial] = [metricText(plain, value), metricText(plain, baseline)];
  const rows = `On ${count(report.rows.test, "row")} that it had not seen`;
  const main = mainMetric(report);
  const title =
    main?.value == null
      ? `The test set does not define ${METRICS[report.metric].label}`
      : `${METRICS[main.metric].label} ${metricText(main.metric, main.value)}, against ${metricText(main.metric, main.baseline)} for the baseline`;
  return (
    <Notice
      tone={beats ? "good" : "warning"}
      title={beats === false ? `This model does not beat the baseline. ${title}` : title}
    >
      {task === "classification"
        ? `${rows}, it got ${target.name} right in ${own}. The baseline always answers ${valueLabel(guess)}, and was right in ${trivial}.`
        : `${rows}, it was off by ${own} on average. The baseline always answers the mean, ${quantity(Number(guess))}, and was off by ${trivial}.`}
      {beats === false &&
        " Do not rely on its predictions. Try more rows, or features that tell more about the target."}
    </Notice>
  );
}

function Metrics({
  report: { metrics, algorithms, algorithm: kept, metric: main },
}: {
  report: Report;
}) {
  return (
    <Table className="flush metrics" classNames={{ th: "caption" }}>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>Metric</Table.Th>
          {algorithms.map(({ algorithm }) => (
            <Table.Th key={algorithm} data-kept={algorithm === kept}>
              {ALGORITHMS[algorithm].label}
              {algorithm === kept && " (kept)"}
            </Table.Th>
          ))}
          <Table.Th>Baseline</Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {metrics.map(({ metric, baseline }) => (
          <Table.Tr key={metric}>
            <Table.Td>
              <b>{METRICS[metric].label}</b>{" "}
              <span className="muted">
                {METRICS[metric].meaning}
                {metric === main && algorithms.length > 1 && " It decided which is kept."}
              </span>
            </Table.Td>
            {algorithms.map((each) => (
              <Table.Td key={each.algorithm} data-kept={each.algorithm === kept}>
                {metricText(metric, each.metrics.find((one) => one.metric === metric)?.value)}
              </Table.Td>
            ))}
            <Table.Td>{metricText(metric, baseline)}</Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
