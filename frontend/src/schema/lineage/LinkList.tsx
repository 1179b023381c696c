import { Anchor, Button, Text } from "@mantine/core";
import { CircleHelp } from "lucide-react";
import { useMemo, useState } from "react";
import { Link } from "react-router";
import { goTo } from "../../canvas/store";
import { useGraph } from "../../flow/queries";
import { formatNumber } from "../../shell/format";
import { tracePath } from "./entry";
import { type Entry, entriesOf, type Line, type Lineage, type Side } from "./links";

const AT_FIRST = 50;

interface Props {
  title: string;
  lineage: Lineage;
  side: Side;
  /** What to say when there is no link. */
  empty: string;
}

export function LinkList({ title, lineage, side, empty }: Props) {
  const entries = useMemo(() => entriesOf(lineage, side), [lineage, side]);
  const [all, setAll] = useState(false);
  return (
    <section className="lineage" aria-label={title}>
      <h3 className="caption">{title}</h3>
      {entries.length ? (
        <ul>
          {(all ? entries : entries.slice(0, AT_FIRST)).map((entry) => (
            <Card key={entry.id} entry={entry} side={side} />
          ))}
        </ul>
      ) : (
        <Text size="sm" c="dimmed">
          {empty}
        </Text>
      )}
      {!all && entries.length > AT_FIRST && (
        <Button variant="default" size="xs" onClick={() => setAll(true)}>
          Show {formatNumber(entries.length - AT_FIRST)} more
        </Button>
      )}
    </section>
  );
}

function NodeLink({ id, name, strong }: { id: string; name: string; strong?: boolean }) {
  return (
    <Anchor
      component="button"
      className="ellipsis"
      inherit
      c={strong ? "var(--text)" : "dimmed"}
      fw={strong ? 600 : undefined}
      title={`Show ${name} on the canvas`}
      onClick={() => goTo([id])}
    >
      {name}
    </Anchor>
  );
}

function Card({ entry: { place, recipe, lines }, side }: { entry: Entry; side: Side }) {
  return (
    <li>
      <header>
        {place && (
          <>
            <NodeLink id={place.dataset_id} name={place.dataset} strong />
            <span className="muted">{side === "used_by" ? "built by" : "read by"}</span>
          </>
        )}
        <NodeLink {...recipe} strong={!place} />
      </header>
      <dl>
        {[...lines].map(([key, line]) => (
          <div key={key}>
            <dt>
              <Subject line={line} dataset={place?.dataset_id ?? ""} />
            </dt>
            <dd className="message">
              {[...line.phrases].join(" · ")}
              {[...line.messages].map((message) => (
                <div key={message} className="muted">
                  {message}
                </div>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </li>
  );
}

function Subject({ line: { column, title, uncertain }, dataset }: { line: Line; dataset: string }) {
  const { key, items } = useGraph();
  if (uncertain) {
    return (
      <span className="uncertain">
        <CircleHelp size={13} /> {title}
      </span>
    );
  }
  if (column === null) return <em className="muted">{title}</em>;
  if (!items.get(dataset)?.schema?.some(({ name }) => name === column)) return column;
  return (
    <Anchor component={Link} to={tracePath(key, dataset, column)} inherit title="Trace from here">
      {column}
    </Anchor>
  );
}
