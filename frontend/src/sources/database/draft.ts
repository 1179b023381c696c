import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../../api/client";
import type { SqlSource } from "../../api/types";

export const NEW_SOURCE: SqlSource = {
  type: "sql",
  connection: "",
  table: null,
  namespace: null,
  query: null,
  probe: null,
  ignored_columns: [],
};

/** What must be filled in before the database can be asked. */
export function lacking({ connection, table, query }: SqlSource): string | false {
  if (!connection) return "Choose a connection.";
  return query === null ? !table && "Choose a table." : !query.trim() && "Write a query.";
}

export function fullName({ namespace, table }: Pick<SqlSource, "namespace" | "table">): string {
  return [namespace, table].filter(Boolean).join(".");
}

export function useTables(name: string) {
  return useQuery({
    queryKey: ["tables", name],
    queryFn: () =>
      ok(api.GET("/api/v1/connections/{name}/tables/", { params: { path: { name } } })),
    select: (data) => data.tables,
    enabled: !!name,
    staleTime: 10_000,
    gcTime: 0,
  });
}
