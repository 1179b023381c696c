import { create } from "zustand";

interface Live {
  connection: "connecting" | "live" | "offline";
  /** By `activityKey`. Kept apart from the jobs, so that a tick redraws one ring and one bar. */
  percents: Record<string, number>;
  /** The job in the drawer. */
  drawer: number | null;
  workersAlive: boolean;
  /** The jobs that stand still because no worker is alive. */
  noWorker: number[];
}

export const FRESH: Live = {
  connection: "connecting",
  percents: {},
  drawer: null,
  workersAlive: true,
  noWorker: [],
};

export const useLive = create<Live>(() => FRESH);

/** While a large Flow is being panned, news of jobs is drawn less often, to leave it the frames. */
export const pace = { panning: false };

export const activityKey = (job: number, position: number) => `${job}:${position}`;

export const showJob = (drawer: number | null) => useLive.setState({ drawer });
