import { Button, Group, Menu, Text } from "@mantine/core";
import { ChevronDown, Lock, Radio, WifiOff } from "lucide-react";
import { useEffect } from "react";
import { Link, Outlet, useLocation, useParams } from "react-router";
import { RoleMark } from "../access/RoleMark";
import { Dialogs } from "../actions/Dialogs";
import { ApiError } from "../api/client";
import { GraphContext, useFlowQuery } from "../flow/queries";
import { follow } from "../live/socket";
import { useLive } from "../live/store";
import { useProjects } from "../projects/known";
import { Header } from "./Header";
import { PaletteButton } from "./PaletteButton";
import { NoSuchPage, Placeholder, Waiting } from "./Placeholder";
import { paths } from "./paths";

export function ProjectShell() {
  const key = useParams().key as string;
  return <Shell key={key} projectKey={key} />;
}

function Shell({ projectKey: key }: { projectKey: string }) {
  const { data, error, isFetchedAfterMount } = useFlowQuery(key);
  const lost = !!data && error instanceof ApiError && error.code === "not_found";
  // A Flow that is left from a visit a moment ago is about to be dropped from the cache.
  const graph = lost || !isFetchedAfterMount ? undefined : data;
  const exists = graph !== undefined;
  useEffect(() => (exists ? follow(key) : undefined), [key, exists]);
  return (
    <>
      <Header
        status={
          graph && (
            <>
              <RoleMark role={graph.snapshot.role} />
              <PaletteButton />
              <Connection error={error} />
            </>
          )
        }
      >
        {graph && <Navigation projectKey={key} name={graph.settings.name} />}
      </Header>
      {graph ? (
        <GraphContext value={graph}>
          <main className="fill">
            <Outlet />
          </main>
          <Dialogs />
        </GraphContext>
      ) : lost ? (
        <Placeholder
          icon={Lock}
          title={`You can no longer open ${data.settings.name}`}
          text="Your role in it was removed, or the project was deleted. One of its owners can add you again."
        >
          <Button component={Link} to="/" variant="default">
            Go to the projects
          </Button>
        </Placeholder>
      ) : error ? (
        <NoSuchPage text={error.message} />
      ) : (
        <Waiting />
      )}
    </>
  );
}

function Navigation({ projectKey: key, name }: { projectKey: string; name: string }) {
  const section = useLocation().pathname.split("/")[3];
  const tabs = {
    Flow: paths.flow(key),
    Jobs: paths.jobs(key),
    Scenarios: paths.scenarios(key),
    History: paths.history(key),
    Settings: paths.settings(key),
  };
  const current = Object.keys(tabs).find((label) => label.toLowerCase() === section) ?? "Flow";
  return (
    <>
      <Menu position="bottom-start" width={240}>
        <Menu.Target>
          <Button variant="subtle" color="dark" px={8} rightSection={<ChevronDown size={15} />}>
            <Text inherit truncate maw={260} lh={1.4}>
              {name}
            </Text>
          </Button>
        </Menu.Target>
        <Menu.Dropdown mah={420} style={{ overflow: "auto" }}>
          <ProjectLinks />
        </Menu.Dropdown>
      </Menu>
      <Group component="nav" gap={22} wrap="nowrap">
        {Object.entries(tabs).map(([label, to]) => (
          <Link key={to} to={to} className="tab" aria-current={label === current || undefined}>
            {label}
          </Link>
        ))}
      </Group>
    </>
  );
}

function ProjectLinks() {
  return (
    <>
      {useProjects().data?.projects.map(({ key, name }) => (
        <Menu.Item key={key} component={Link} to={paths.flow(key)}>
          {name}
        </Menu.Item>
      ))}
      <Menu.Divider />
      <Menu.Item component={Link} to="/">
        All projects
      </Menu.Item>
    </>
  );
}

function Connection({ error }: { error: Error | null }) {
  const connection = useLive((live) => live.connection);
  if (connection === "connecting") return null;
  const live = connection === "live";
  if (error instanceof ApiError && error.code === "signed_out") {
    return (
      <Button component="a" href="/sign-in/" target="_blank" size="compact-sm" color="red">
        Signed out. Sign in…
      </Button>
    );
  }
  return (
    <Group gap={6} wrap="nowrap" c={live ? "green" : "red"} fz="sm" fw={500} role="status">
      {live ? <Radio size={16} /> : <WifiOff size={16} />}
      {live ? "Live" : `Offline. ${error?.message ?? "Reconnecting…"}`}
    </Group>
  );
}
