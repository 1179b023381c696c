import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { queryClient } from "../api/queryClient";

const queryKey = ["connections"];

export function useConnections() {
  const { data, error } = useQuery({
    queryKey,
    queryFn: () => ok(api.GET("/api/v1/connections/")),
  });
  const connections = data?.connections;
  const named = (name: string) =>
    connections?.find((each) => each.name.toLowerCase() === name.toLowerCase());
  return { connections, named, error };
}

export const refreshConnections = () => queryClient.invalidateQueries({ queryKey });
