import { Anchor, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import type { Schemas } from "../api/types";
import { ErrorNotice, Notice } from "../shell/Notice";
import { paths } from "../shell/paths";

function useUses(name: string) {
  const { data, error } = useQuery({
    queryKey: ["channel-uses", name],
    queryFn: () => ok(api.GET("/api/v1/channels/{name}/uses/", { params: { path: { name } } })),
    gcTime: 0,
  });
  return { uses: data?.uses, error };
}

function Links({ uses }: { uses: Schemas["ChannelUse"][] }) {
  return uses.map(({ project, node, name }, place) => (
    <span key={`${project}/${node}`}>
      {place > 0 && ", "}
      <Anchor href={paths.scenario(project, node)} target="_blank" underline="always" inherit>
        {name}
      </Anchor>{" "}
      in {project}
    </span>
  ));
}

export function ChannelUses({ name }: { name: string }) {
  const { uses, error } = useUses(name);
  const none = error?.message ?? (uses ? "No scenario uses it" : "Looking for scenarios…");
  return (
    <Text c="dimmed" fz="sm" mah={84} style={{ overflow: "auto" }}>
      {uses?.length ? (
        <>
          Used by <Links uses={uses} />
        </>
      ) : (
        none
      )}
    </Text>
  );
}

/** What would go unreported if the name were gone. */
export function ChannelLoss({ name }: { name: string }) {
  const { uses, error } = useUses(name);
  if (error) return <ErrorNotice error={error} />;
  if (!uses?.length) return <ChannelUses name={name} />;
  return (
    <Notice tone="warning" title={`These cannot report until a channel is named ${name} again`}>
      <div style={{ maxHeight: 120, overflow: "auto" }}>
        <Links uses={uses} />
      </div>
    </Notice>
  );
}
