import { createBrowserRouter } from "react-router";
import { AccountsPage } from "./accounts/AccountsPage";
import { TokensPage } from "./accounts/TokensPage";
import { AllowedFoldersPage } from "./administration/AllowedFoldersPage";
import { ChannelsPage } from "./administration/ChannelsPage";
import { ConnectionsPage } from "./administration/ConnectionsPage";
import { FlowPage } from "./canvas/FlowPage";
import { HistoryPage } from "./history/HistoryPage";
import { JobPage } from "./jobs/JobPage";
import { JobsPage } from "./jobs/JobsPage";
import { ProjectList } from "./projects/ProjectList";
import { SettingsPage } from "./projects/SettingsPage";
import { Crashed, NoSuchPage, Waiting } from "./shell/Placeholder";
import { ProjectShell } from "./shell/ProjectShell";
import { StatusPage } from "./status/StatusPage";

// The grid and the code editor are most of the bundle, and the canvas needs neither.
const explore = async () => ({ Component: (await import("./explore/ExplorePage")).ExplorePage });
const folder = async () => ({ Component: (await import("./folders/FolderPage")).FolderPage });
const model = async () => ({ Component: (await import("./models/ModelPage")).ModelPage });
const recipe = async () => ({ Component: (await import("./recipes/RecipePage")).RecipePage });
const scenarios = async () => ({
  Component: (await import("./scenarios/ScenariosPage")).ScenariosPage,
});
const scenario = async () => ({
  Component: (await import("./scenarios/ScenarioPage")).ScenarioPage,
});
const runs = async () => ({ Component: (await import("./scenarios/runs/RunsPage")).RunsPage });

export const router = createBrowserRouter([
  {
    ErrorBoundary: Crashed,
    HydrateFallback: Waiting,
    children: [
      { path: "/", Component: ProjectList },
      { path: "/tokens", Component: TokensPage },
      { path: "/status", Component: StatusPage },
      { path: "/accounts", Component: AccountsPage },
      { path: "/connections", Component: ConnectionsPage },
      { path: "/channels", Component: ChannelsPage },
      { path: "/allowed-folders", Component: AllowedFoldersPage },
      {
        path: "/projects/:key",
        Component: ProjectShell,
        children: [
          { index: true, Component: FlowPage },
          { path: "datasets/:id/:tab?", lazy: explore },
          { path: "folders/:id/:tab?", lazy: folder },
          { path: "models/:id/:tab?", lazy: model },
          { path: "recipes/:id", lazy: recipe },
          { path: "jobs", Component: JobsPage },
          { path: "jobs/:job", Component: JobPage },
          { path: "scenarios", lazy: scenarios },
          { path: "scenarios/:id", lazy: scenario },
          { path: "scenarios/:id/runs/:run?", lazy: runs },
          { path: "history", Component: HistoryPage },
          { path: "settings", Component: SettingsPage },
        ],
      },
      { path: "*", Component: NoSuchPage },
    ],
  },
]);
