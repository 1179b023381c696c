import type { Schemas } from "../api/types";

export type Connection = Schemas["ConnectionReport"];
export type Address = NonNullable<Connection["address"]>;

export const BLANK: { [Type in Address["type"]]: Extract<Address, { type: Type }> } = {
  postgresql: {
    type: "postgresql",
    host: "",
    port: 5432,
    database: "",
    user: "",
    ssl_mode: "prefer",
  },
  sqlite: { type: "sqlite", path: "" },
  url: { type: "url", url: "" },
};

const KINDS: Record<string, string> = {
  postgresql: "PostgreSQL",
  sqlite: "SQLite",
  mysql: "MySQL",
  mariadb: "MariaDB",
  mssql: "SQL Server",
  oracle: "Oracle",
};

export const kindLabel = (kind: string) => (Object.hasOwn(KINDS, kind) ? KINDS[kind] : kind);

export function describe(address: Address) {
  if (address.type === "sqlite") return address.path;
  if (address.type === "url") return address.url;
  return `${address.database} on ${address.host}:${address.port}, as ${address.user}`;
}

/** The fields that are still empty, by the names that the server's errors use. */
export const unfilled = (address: Address) =>
  Object.entries(address)
    .filter(([, value]) => !String(value || "").trim())
    .map(([key]) => `address.${key}`);
