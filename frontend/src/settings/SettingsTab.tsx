import type { Item } from "../api/types";
import { SourceSettings } from "../sources/SourceSettings";

export function SettingsTab({ item }: { item: Item }) {
  return item.source && <SourceSettings item={item} source={item.source} />;
}
