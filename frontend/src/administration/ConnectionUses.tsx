import { Anchor, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { ErrorNotice, Notice } from "../shell/Notice";
import { paths } from "../shell/paths";

/** What would fail if the name were gone. */
export function ConnectionUses({ name }: { name: string }) {
  const { data, error } = useQuery({
    queryKey: ["connection-uses", name],
    queryFn: () => ok(api.GET("/api/v1/connections/{name}/uses/", { params: { path: { name } } })),
    gcTime: 0,
  });
  if (error) return <ErrorNotice error={error} />;
  if (!data?.uses.length) {
    return (
      <Text c="dimmed" fz="sm">
        {data ? `No project uses ${name}.` : "Looking for projects that use it…"}
      </Text>
    );
  }
  return (
    <Notice tone="warning" title={`These will fail until a connection is named ${name} again`}>
      <div style={{ maxHeight: 120, overflow: "auto" }}>
        {data.uses.map((use) => (
          <div key={`${use.project}/${use.node}`}>
            <Anchor
              href={paths.flow(use.project, use.node)}
              target="_blank"
              underline="always"
              inherit
            >
              {use.name}
            </Anchor>{" "}
            in {use.project}, which {use.writes ? "writes to" : "reads from"} it
          </div>
        ))}
      </div>
    </Notice>
  );
}
