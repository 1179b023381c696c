import type { Item, SqlSource } from "../../api/types";
import { Card } from "../../settings/Card";
import type { SettingsEditing } from "../../settings/useSettings";
import { DatabaseFields, ProbeField } from "./DatabaseFields";

interface Props {
  item: Item;
  source: SqlSource;
  editing: SettingsEditing;
}

export function DatabaseSettings({ item, source, editing }: Props) {
  const onChange = (source: SqlSource) => editing.set({ source });
  const partitioning = editing.unfinished ? item.partitioning : editing.draft.partitioning;
  return (
    <Card title="Database">
      <DatabaseFields {...{ source, onChange }} queryError={editing.unreadable?.message} />
      <ProbeField {...{ source, onChange, partitioning }} item={item.id} />
    </Card>
  );
}
