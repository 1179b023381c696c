/** The text of a Python recipe: how it starts, and how it names its outputs. */
import type { Schemas } from "../../api/types";
import type { Table } from "../form";

export type Settings = Schemas["PythonSettings"];

const outputCalled = (name: string) => `outputs[${JSON.stringify(name)}]`;

export function starter([first]: Table[], output: string): string {
  const lines = first
    ? [
        "from flowstudio.sdk import inputs, outputs",
        "",
        `frame = inputs[${JSON.stringify(first.name)}].to_pandas()`,
        "",
        "# Change the frame here.",
      ]
    : [
        "import pandas as pd",
        "from flowstudio.sdk import outputs",
        "",
        'frame = pd.DataFrame({"n": [1, 2, 3]})',
      ];
  return [...lines, "", `${outputCalled(output)}.write(frame)`, ""].join("\n");
}

/** The output that it writes, if nobody has touched the code. */
export function starterOutput(code: string, tables: Table[]): string | undefined {
  const name = /^outputs\["(.*)"\]/m.exec(code)?.[1]?.replaceAll('\\"', '"');
  return name !== undefined && code === starter(tables, name) ? name : undefined;
}

export function withOutputRenamed(code: string, from: string, to: string): string {
  const now = () => outputCalled(to);
  return code.replaceAll(outputCalled(from), now).replaceAll(`outputs['${from}']`, now);
}

/** What the code calls each output. */
export function namesInCode({ output_aliases }: Settings, outputs: string[]): string[] {
  const aliases = Object.entries(output_aliases);
  return outputs.map(
    (name) =>
      aliases.findLast(([, each]) => each.toLowerCase() === name.toLowerCase())?.[0] ?? name,
  );
}
