/** The URL of every view. Nodes go by id, so that a link survives a rename. */
export const paths = {
  flow: (key: string, select?: string) => `/projects/${key}${select ? `?select=${select}` : ""}`,
  dataset: (key: string, id: string, tab = "") =>
    `/projects/${key}/datasets/${id}${tab && `/${tab}`}`,
  recipe: (key: string, id: string) => `/projects/${key}/recipes/${id}`,
  newRecipe: (key: string, type: string, inputs: string[]) =>
    `/projects/${key}/recipes/new?${new URLSearchParams({ type, inputs: inputs.join(",") })}`,
  jobs: (key: string) => `/projects/${key}/jobs`,
  job: (key: string, job: number) => `/projects/${key}/jobs/${job}`,
  settings: (key: string) => `/projects/${key}/settings`,
};
