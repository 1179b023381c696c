import { Anchor, Group, Modal, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { keys } from "../api/queryClient";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { idLabel } from "../partitions/ids";
import { count, when } from "../shell/format";
import { ErrorNotice } from "../shell/Notice";
import { Waiting } from "../shell/Placeholder";
import { useFocusBack } from "../shell/useFocusBack";
import { Offenders } from "./Offenders";
import { Verdict } from "./standing";

interface Props {
  item: Item;
  run: number;
  /** The check whose rows are shown first. */
  position?: number;
  onClose: () => void;
}

export function RunDialog({ item, run, position, onClose }: Props) {
  const { key } = useGraph();
  const [chosen, setChosen] = useState(position);
  const params = { path: { key, item: item.id, run } };
  const { data, error } = useQuery({
    queryKey: keys.derived(key, "data-check-run", item.id, run),
    queryFn: () =>
      ok(api.GET("/api/v1/projects/{key}/items/{item}/data-checks/runs/{run}/", { params })),
  });
  useFocusBack();
  const offenders = data?.offenders.find((each) => each.position === chosen) ?? data?.offenders[0];
  const facts = data && [
    data.partition && idLabel(data.partition),
    `Checked ${when(data.created_at)}`,
    count(data.rows, "row"),
    !data.published && "This data was not published",
  ];
  return (
    <Modal opened title={`Data checks of ${item.name}`} size={1000} onClose={onClose}>
      <ErrorNotice error={error} />
      {!data && !error && <Waiting />}
      {data && (
        <Stack gap="sm">
          <Text size="sm" c="dimmed">
            {facts?.filter(Boolean).join(" · ")}
          </Text>
          <Stack gap={6} mah={180} style={{ overflow: "auto" }}>
            {[...data.results]
              .sort((a, b) => Number(a.passed) - Number(b.passed))
              .map(({ position, passed, level, message, offending }) => (
                <Group key={position} fz="sm" gap="sm" wrap="nowrap" align="start">
                  <div style={{ width: 84, flex: "none" }}>
                    <Verdict state={passed ? "passed" : level}>
                      {passed ? "Passed" : level === "error" ? "Error" : "Warning"}
                    </Verdict>
                  </div>
                  <Text
                    size="sm"
                    className="message"
                    fw={position === offenders?.position ? 600 : 400}
                  >
                    {message}
                  </Text>
                  {!!offending && position !== offenders?.position && (
                    <Anchor
                      component="button"
                      size="sm"
                      flex="none"
                      onClick={() => setChosen(position)}
                    >
                      Show these rows
                    </Anchor>
                  )}
                </Group>
              ))}
          </Stack>
          {offenders && <Offenders offenders={offenders} height={280} />}
        </Stack>
      )}
    </Modal>
  );
}
