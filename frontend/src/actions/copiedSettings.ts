import type { Recipe } from "../api/types";
import { namesInCode } from "../recipes/python/code";

type PythonSettings = Parameters<typeof namesInCode>[0];

/** For a copy whose outputs have other names. Python code goes on using those of the original. */
export function copiedSettings({ type, settings }: Recipe, former: string[], names: string[]) {
  if (type !== "python") return settings;
  const inCode = namesInCode(settings as PythonSettings, former);
  const pairs = inCode.map((alias, index) => [alias, names[index]]);
  return { ...settings, output_aliases: Object.fromEntries(pairs.filter(([a, b]) => a !== b)) };
}
