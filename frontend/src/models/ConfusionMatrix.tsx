import { Text } from "@mantine/core";
import type { CSSProperties } from "react";
import type { Schemas } from "../api/types";
import { valueLabel } from "../partitions/ids";
import { count, formatNumber } from "../shell/format";
import { percent } from "./words";

/** With more classes than this, the columns are narrow and their headings stand upright. */
const MOST_ROOMY = 8;

/** It keeps both ends, as long labels often start alike. */
function shortened(name: string, most: number): string {
  const [letters, half] = [[...name], Math.floor(most / 2)];
  if (letters.length <= most) return name;
  return `${letters.slice(0, half).join("")}…${letters.slice(half + 1 - most).join("")}`;
}

export function ConfusionMatrix({ labels, counts }: Schemas["ConfusionMatrix"]) {
  const names = labels.map(valueLabel);
  const dense = names.length > MOST_ROOMY;
  const told = (rows: number, actual: number, predicted: number) =>
    `${count(rows, "row")} of ${names[actual]}, predicted as ${names[predicted]}`;
  let worst = { rows: 0, text: "" };
  for (const [actual, row] of counts.entries()) {
    for (const [predicted, rows] of row.entries()) {
      if (actual !== predicted && rows > worst.rows) {
        worst = { rows, text: told(rows, actual, predicted) };
      }
    }
  }
  return (
    <>
      <Text size="sm" c="dimmed" className="message">
        The test set's rows. Those on the outlined diagonal are right.{" "}
        {worst.rows ? `The commonest mistake: ${worst.text}.` : "It made no mistake."}
      </Text>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it */}
      <div className="confusion" data-dense={dense} tabIndex={0}>
        <table>
          <thead>
            <tr>
              <td className="caption">
                Predicted →<br />
                Actual ↓
              </td>
              {names.map((name) => (
                <th key={name} scope="col" title={name}>
                  <div>{shortened(name, dense ? 19 : 14)}</div>
                </th>
              ))}
              <th scope="col" className="caption">
                Right
              </th>
            </tr>
          </thead>
          <tbody>
            {counts.map((row, actual) => {
              const total = row.reduce((a, b) => a + b, 0);
              return (
                <tr key={actual}>
                  <th scope="row" title={names[actual]}>
                    <div className="ellipsis">{shortened(names[actual] ?? "", 24)}</div>
                  </th>
                  {row.map((rows, predicted) => (
                    <td
                      key={predicted}
                      title={told(rows, actual, predicted)}
                      data-right={actual === predicted}
                      data-empty={!rows}
                      style={{ "--share": rows && rows / total } as CSSProperties}
                    >
                      {formatNumber(rows)}
                    </td>
                  ))}
                  <td className="muted">{total ? percent((row[actual] ?? 0) / total) : "–"}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
    </>
  );
}
