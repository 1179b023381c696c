import { ForEditors } from "../access/readOnly";
import "./history.css";
import { Badge, Button, Group, Pagination, Paper, Text, Title } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronRight, History } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "react-router";
import { api, ok } from "../api/client";
import { keys } from "../api/queryClient";
import { useGraph } from "../flow/queries";
import { editor, when } from "../shell/format";
import { ErrorNotice } from "../shell/Notice";
import { Placeholder, Waiting } from "../shell/Placeholder";
import { ChangeDetails, type PastChange } from "./ChangeDetails";
import { type TakeBack, TakeBackDialog } from "./TakeBackDialog";

const PAGE = 25;

export function HistoryPage() {
  const { key, revision } = useGraph();
  const [search, setSearch] = useSearchParams();
  const asked = Math.max(1, Number.parseInt(search.get("page") ?? "", 10) || 1);
  // Each revision is one change.
  const pages = Math.max(1, Math.ceil(revision / PAGE));
  const page = Math.min(asked, pages);
  const params = { path: { key }, query: { offset: (page - 1) * PAGE, limit: PAGE } };
  const { data, error } = useQuery({
    queryKey: keys.derived(key, "history", page),
    queryFn: () => ok(api.GET("/api/v1/projects/{key}/history/", { params })),
    placeholderData: keepPreviousData,
  });
  const [takeBack, setTakeBack] = useState<TakeBack | null>(null);
  return (
    <div className="page">
      <title>History · Flow Studio</title>
      <Title mb="lg">History</Title>
      <ErrorNotice error={error} />
      {!data && !error && <Waiting />}
      {data?.total === 0 && (
        <Placeholder
          icon={History}
          title="No changes yet"
          text="Add a dataset to the Flow. Each edit is listed here, and can be taken back."
        />
      )}
      {data && data.total > 0 && (
        <Paper component="ol" className="history" withBorder radius="lg" aria-label="Changes">
          {data.changes.map((change) => (
            <Row
              key={change.revision}
              change={change}
              current={change.revision === data.total}
              onAsk={(action) => setTakeBack({ action, change, base: data.total })}
            />
          ))}
        </Paper>
      )}
      <Pagination
        mt="md"
        hideWithOnePage
        total={pages}
        value={page}
        onChange={(next) => setSearch({ page: String(next) })}
      />
      {takeBack && <TakeBackDialog {...takeBack} onClose={() => setTakeBack(null)} />}
    </div>
  );
}

interface RowProps {
  change: PastChange;
  current: boolean;
  onAsk: (action: TakeBack["action"]) => void;
}

function Row({ change, current, onAsk }: RowProps) {
  const [open, setOpen] = useState(false);
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <li>
      <Group gap={4} pr="md" wrap="nowrap">
        <button
          type="button"
          className="change"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <Chevron size={16} />
          <span className="muted revision">{change.revision}</span>
          <div className="ellipsis">
            <Text fw={550} truncate>
              {change.summary}
            </Text>
            <Text size="xs" c="dimmed" truncate>
              {when(change.at)}, by {editor(change)}
              {change.job !== null && `, in job ${change.job}`}
            </Text>
          </div>
        </button>
        <ForEditors>
          <Button variant="subtle" size="xs" flex="none" onClick={() => onAsk("revert")}>
            Revert…
          </Button>
        </ForEditors>
        <Group w={124} flex="none" justify="center">
          {current ? (
            <Badge variant="light" color="gray" tt="none" fw={550}>
              Current
            </Badge>
          ) : (
            <ForEditors>
              <Button variant="subtle" size="xs" px={8} onClick={() => onAsk("restore")}>
                Go back to here…
              </Button>
            </ForEditors>
          )}
        </Group>
      </Group>
      {open && <ChangeDetails change={change} />}
    </li>
  );
}
