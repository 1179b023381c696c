import type { BuildRequest } from "../api/types";

export type Mode = NonNullable<BuildRequest["mode"]>;

export const MODES: Record<Mode, string> = {
  only: "Build only this",
  upstream: "Build upstream: only modified",
  "upstream-all": "Build upstream: all",
  downstream: "Build all downstream",
  outputs: "Find outputs and build: required dependencies",
  "outputs-all": "Find outputs and build: force",
};
