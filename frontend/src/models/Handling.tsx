import { Group, Stack, Table, Text } from "@mantine/core";
import type { Schemas } from "../api/types";
import { valueLabel } from "../partitions/ids";
import { count, formatNumber } from "../shell/format";
import { Notice } from "../shell/Notice";
import { Bars } from "./Bars";
import { type Outline, percent, TREATMENTS } from "./words";

const TEST_SETS: Record<Outline["test_set"], string> = {
  split: "held out to test",
  dataset: "to test, from another dataset",
  partitions: "to test, from chosen partitions",
};

function treated({ treatment, categories, rare_categories }: Schemas["FeatureReport"]): string {
  if (categories == null) return TREATMENTS[treatment];
  const rare = rare_categories ? `, ${formatNumber(rare_categories)} of them rare` : "";
  return `${TREATMENTS[treatment]}: ${count(categories, "value")}${rare}`;
}

export function Warnings({ warnings }: { warnings: string[] }) {
  return (
    warnings.length > 0 && (
      <Notice tone="warning" title={count(warnings.length, "warning")}>
        <ul className="warnings">
          {warnings.map((each) => (
            <li key={each}>{each}</li>
          ))}
        </ul>
      </Notice>
    )
  );
}

/** The rows, classes and features of a training, before it or after. */
export function Handling({ outline }: { outline: Outline }) {
  const { rows, classes, features, unused } = outline;
  const figures: [number, string][] = [
    [rows.train, "rows to learn from"],
    [rows.test, TEST_SETS[outline.test_set]],
    [rows.sampled_out, "not in the sample"],
    [rows.without_target, "left out: no target"],
    [rows.incomplete, "left out: missing values"],
  ];
  return (
    <Stack gap="lg">
      <Group gap="xl">
        {figures
          .filter(([figure], index) => figure || index < 2)
          .map(([figure, text]) => (
            <div key={text}>
              <Text fz="xl" fw={650}>
                {formatNumber(figure)}
              </Text>{" "}
              <Text size="xs" c="dimmed">
                {text}
              </Text>
            </div>
          ))}
      </Group>
      {classes.length > 0 && (
        <Stack gap={8}>
          <h3 className="caption">{count(classes.length, "class", "classes")}</h3>
          <Bars
            label="Classes"
            bars={classes.map((each) => ({
              name: valueLabel(each.label),
              size: each.rows,
              text: `${count(each.rows, "row")} · ${percent(each.rows / rows.train)}`,
            }))}
          />
        </Stack>
      )}
      <Table
        aria-label="How the features are treated"
        className="flush"
        classNames={{ th: "caption", td: "message" }}
        data={{
          head: [count(features.length, "feature"), "Treated as", "Missing values"],
          body: [
            ...features.map((each) => [
              each.column.name,
              treated(each),
              each.missing ? `${formatNumber(each.missing)} filled in` : "None",
            ]),
            ...unused.map(({ name, reason }) => [
              name,
              <span key="reason" className="muted">
                Not used. {reason}
              </span>,
              "",
            ]),
          ],
        }}
      />
    </Stack>
  );
}
