import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { queryClient } from "../api/queryClient";
import type { Schemas } from "../api/types";

export type Account = Schemas["Account"];

/** Anyone but an administrator gets only the names. */
export function useAccounts() {
  const { data, error } = useQuery({
    queryKey: ["accounts"],
    queryFn: () => ok(api.GET("/api/v1/accounts/")),
  });
  return { accounts: data?.accounts, error };
}

/** The account that changed may be one's own. */
export const refreshAccounts = () =>
  Promise.all(
    ["accounts", "me"].map((name) => queryClient.invalidateQueries({ queryKey: [name] })),
  );
