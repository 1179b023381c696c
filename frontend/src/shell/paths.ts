type Query = Record<string, string | undefined>;

function search(query: Query): string {
  const given = Object.entries(query).filter((pair): pair is [string, string] => !!pair[1]);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

/** The URL of every view. Nodes go by id, so that a link survives a rename. */
export const paths = {
  flow: (key: string, select?: string) => `/projects/${key}${select ? `?select=${select}` : ""}`,
  /** The Flow with a tool beside it: `propagate` takes `from`, `check` takes `of`, and `lineage` takes `dataset` and `column`. */
  tool: (key: string, tool: "propagate" | "check" | "lineage", query: Query = {}) =>
    `/projects/${key}${search({ tool, ...query })}`,
  dataset: (key: string, id: string, tab = "", query: Query = {}) =>
    `/projects/${key}/datasets/${id}${tab && `/${tab}`}${search(query)}`,
  folder: (key: string, id: string, tab = "", query: Query = {}) =>
    `/projects/${key}/folders/${id}${tab && `/${tab}`}${search(query)}`,
  model: (key: string, id: string, tab = "", query: Query = {}) =>
    `/projects/${key}/models/${id}${tab && `/${tab}`}${search(query)}`,
  schemaEditor: (key: string, id: string) => `/projects/${key}/datasets/${id}/settings?edit=schema`,
  recipe: (key: string, id: string, query: Query = {}) =>
    `/projects/${key}/recipes/${id}${search(query)}`,
  newRecipe: (key: string, type: string, inputs: string[], query: Query = {}) =>
    `/projects/${key}/recipes/new${search({ type, inputs: inputs.join(","), ...query })}`,
  jobs: (key: string) => `/projects/${key}/jobs`,
  job: (key: string, job: number) => `/projects/${key}/jobs/${job}`,
  scenarios: (key: string) => `/projects/${key}/scenarios`,
  scenario: (key: string, id: string) => `/projects/${key}/scenarios/${id}`,
  /** Without a number, the latest. */
  run: (key: string, scenario: string, run?: number) =>
    `/projects/${key}/scenarios/${scenario}/runs${run ? `/${run}` : ""}`,
  history: (key: string) => `/projects/${key}/history`,
  settings: (key: string) => `/projects/${key}/settings`,
};
