/** The text of a Python recipe: how it starts, and how it names its outputs. */
import type { Schemas } from "../../api/types";
import type { Table } from "../form";

export type Settings = Schemas["PythonSettings"];

const outputCalled = (name: string) => `outputs[${JSON.stringify(name)}]`;

function reading(first?: Table): string[] {
  if (!first) {
    const frame = 'frame = pd.DataFrame({"n": [1, 2, 3]})';
    return ["import pandas as pd", "from flowstudio.sdk import outputs", "", frame];
  }
  const imports = "from flowstudio.sdk import inputs, outputs";
  const input = `inputs[${JSON.stringify(first.name)}]`;
  if (!first.isFolder) {
    return [imports, "", `frame = ${input}.to_pandas()`, "", "# Change the frame here."];
  }
  return [
    ...["import pandas as pd", imports, "", `folder = ${input}`],
    "sizes = [(path, len(folder.read_bytes(path))) for path in folder.list()]",
    'frame = pd.DataFrame(sizes, columns=["path", "bytes"])',
  ];
}

export function starter([first]: Table[], output: string, toFolder = false): string {
  const call = toFolder ? 'write_text("rows.csv", frame.to_csv(index=False))' : "write(frame)";
  return [...reading(first), "", `${outputCalled(output)}.${call}`, ""].join("\n");
}

/** The output that it writes, if nobody has touched the code. */
export function starterOutput(code: string, tables: Table[]): string | undefined {
  const name = /^outputs\["(.*)"\]/m.exec(code)?.[1]?.replaceAll('\\"', '"');
  return name !== undefined && [false, true].some((to) => code === starter(tables, name, to))
    ? name
    : undefined;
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
