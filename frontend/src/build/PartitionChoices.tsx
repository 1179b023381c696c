import { partitionedBy } from "../flow/appearance";
import { useGraph } from "../flow/queries";
import { timePosition } from "../partitions/periods";
import { RECENT, SpecField } from "../partitions/SpecField";
import { dimensionsOf } from "../partitions/states";
import type { Choice } from "./usePlan";

interface Props {
  choices: Choice[];
  errorOf: (choice: Choice) => string | undefined;
  onChange: (layout: string, spec: string) => void;
  onToggle: (opened: boolean) => void;
}

export function PartitionChoices({ choices, errorOf, onChange, onToggle }: Props) {
  const graph = useGraph();
  const rows = choices.flatMap((choice) => {
    const item = graph.items.get(choice.items[0] as string);
    const names = choice.items.map((id) => graph.nameOf(id)).join(", ");
    return item?.partitioning ? [{ choice, item, names }] : [];
  });
  const only = rows.length === 1 && rows[0];
  if (!rows.length) return null;
  return (
    <>
      <h3 className="caption ellipsis">
        Partitions{" "}
        {only && (
          <span className="aside">
            of {only.names}, {partitionedBy(only.item)}
          </span>
        )}
      </h3>
      <div className="choices">
        {rows.map(({ choice, item, names }) => {
          const dimensions = dimensionsOf(item);
          const period = dimensions[timePosition(dimensions)]?.period;
          return (
            <div key={choice.layout}>
              {!only && (
                <div className="whose" title={`${names}, ${partitionedBy(item)}`}>
                  <div className="ellipsis">{names}</div>
                  <div className="ellipsis muted aside">{partitionedBy(item)}</div>
                </div>
              )}
              <SpecField
                item={item}
                label={`Partitions of ${names}`}
                spec={choice.spec}
                error={errorOf(choice)}
                offersOutdated
                shortcuts={period ? RECENT[period] : {}}
                onChange={(spec) => onChange(choice.layout, spec)}
                onToggle={onToggle}
              />
            </div>
          );
        })}
      </div>
    </>
  );
}
