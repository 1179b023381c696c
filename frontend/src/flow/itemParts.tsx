/** What the pages of datasets, folders and models have in common. */
import { Button, Tabs } from "@mantine/core";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { ActionMenu } from "../actions/ActionMenu";
import { useActions } from "../actions/actions";
import type { Item } from "../api/types";
import { paths } from "../shell/paths";
import { TitleBar } from "../shell/TitleBar";
import { NodeIcon } from "./appearance";
import { useGraph } from "./queries";

export function ItemBar(props: { item: Item; subtitle: string; children: ReactNode }) {
  const { item, subtitle, children } = props;
  const { key, parents } = useGraph();
  const actions = useActions();
  const parent = parents.get(item.id);
  return (
    <TitleBar
      back={{ to: paths.flow(key, item.id), label: "Back to the Flow" }}
      icon={<NodeIcon node={item} />}
      title={item.name}
      subtitle={subtitle}
    >
      {parent && (
        <Button component={Link} to={paths.recipe(key, parent.id)} variant="default">
          Open its recipe
        </Button>
      )}
      <ActionMenu groups={[actions.newRecipe([item.id])]} position="bottom-end">
        <Button variant="default" leftSection={<Plus size={15} />}>
          Recipe
        </Button>
      </ActionMenu>
      {children}
    </TitleBar>
  );
}

export function ItemTabList({ names }: { names: string[] }) {
  return (
    <Tabs.List px={6} flex="none">
      {names.map((name) => (
        <Tabs.Tab key={name} value={name} tt={name === "checks" ? "none" : "capitalize"} fw={500}>
          {name === "checks" ? "Data checks" : name}
        </Tabs.Tab>
      ))}
    </Tabs.List>
  );
}
