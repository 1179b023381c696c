import { Menu } from "@mantine/core";
import { Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";

interface Props {
  label: string;
  /** Menu items, the best first. */
  results: (search: string) => ReactNode;
  /** The button that opens it. */
  children: ReactNode;
}

/** A long list beside the form. Enter takes the best match, unless arrow keys have chosen one. */
export function SearchMenu({ label, results, children }: Props) {
  const [opened, setOpened] = useState(false);
  const [search, setSearch] = useState("");
  function onKeyDown(event: KeyboardEvent) {
    const menu = event.currentTarget.closest("[role=menu]");
    if (event.key !== "Enter" || !search || menu?.querySelector("[data-menu-active]")) return;
    event.preventDefault();
    menu?.querySelector<HTMLElement>("[role=menuitem]")?.click();
  }
  return (
    <Menu
      opened={opened}
      onChange={setOpened}
      onOpen={() => setSearch("")}
      returnFocus={false}
      position="right"
      width={400}
      middlewares={{ flip: false, shift: { padding: 12, limiter: undefined } }}
      transitionProps={{ duration: 0 }}
    >
      <Menu.Target>{children}</Menu.Target>
      <Menu.Dropdown>
        <Menu.Search
          aria-label={label}
          placeholder="Search by name, or by what it does"
          leftSection={<Search size={14} />}
          value={search}
          onChange={(event) => setSearch(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        {opened && results(search)}
      </Menu.Dropdown>
    </Menu>
  );
}
