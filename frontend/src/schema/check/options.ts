import type { Option } from "./useCheck";

export const OPTION_LABELS: [Option, label: string, description?: string][] = [
  ["data", "Dataset definition against data"],
  ["recipes", "Recipe against dataset schema"],
  ["slow", "Potentially slow checks", "Scans whole sources, and reads pivots' values"],
  ["recheck", "Recheck validated elements", "Ignores the results of earlier checks"],
];
