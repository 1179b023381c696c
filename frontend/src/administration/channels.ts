import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { queryClient } from "../api/queryClient";
import type { Schemas } from "../api/types";

export type Channel = Schemas["ChannelReport"];

const queryKey = ["channels"];

export function useChannels() {
  const { data, error } = useQuery({
    queryKey,
    queryFn: () => ok(api.GET("/api/v1/channels/")),
    // A scenario's editor sends administrators to another tab to add one.
    refetchOnWindowFocus: true,
  });
  const channels = data?.channels;
  const named = (name: string) =>
    channels?.find((each) => each.name.toLowerCase() === name.toLowerCase());
  return { channels, named, error };
}

export const refreshChannels = () => queryClient.invalidateQueries({ queryKey });
