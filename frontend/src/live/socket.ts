/** Keeps a project's websocket open, and hands its events on in their order. */
import { keys, refresh } from "../api/queryClient";
import {
  applyEvent,
  applyProgress,
  applyPulse,
  type NumberedEvent,
  type ProgressEvent,
  type Pulse,
} from "./events";
import { FRESH, useLive } from "./store";

type Message = NumberedEvent | ProgressEvent | Pulse;

/** Two workers' events can overtake each other. One that is later than this is taken as lost. */
const GAP_MS = 400;
/** Where one that was given up comes after all, the server is busy, and pages wait longer. */
const LONGEST_GAP_MS = 5000;
/** The server sends a pulse every ten seconds. */
const SILENCE_MS = 25_000;

function inOrder(key: string) {
  const early = new Map<number, NumberedEvent>();
  let applied: number | null = null;
  let announced = 0;
  let gap: number | undefined;
  let patience = GAP_MS;
  let givenUp: { sequence: number; due: number } | undefined;

  function giveUp() {
    givenUp = { sequence: (applied ?? 0) + 1, due: performance.now() - patience };
    snapshot();
  }

  function snapshot() {
    applied = announced;
    gap = undefined;
    early.clear();
    refresh(keys.project(key));
  }

  return (message: Message) => {
    if (message.type === "progress") return applyProgress(key, message);
    if (message.type === "pulse") applyPulse(key, message);
    else if (message.sequence === givenUp?.sequence)
      patience = Math.min(LONGEST_GAP_MS, 2 * (performance.now() - givenUp.due));
    announced = Math.max(announced, message.sequence);
    if (applied === null) return snapshot();
    if (message.type !== "pulse" && message.sequence > applied)
      early.set(message.sequence, message);
    const before = applied;
    for (let next = early.get(applied + 1); next; next = early.get(applied + 1)) {
      early.delete(++applied);
      applyEvent(key, next);
    }
    // While the next one keeps arriving, events are late and not lost.
    if (applied > before) {
      clearTimeout(gap);
      gap = undefined;
    }
    if (applied < announced) gap ??= window.setTimeout(giveUp, patience);
  };
}

/** Gives the function that stops following. */
export function follow(key: string): () => void {
  let socket: WebSocket;
  let timer: number;
  let failures = 0;

  function hangUp() {
    clearTimeout(timer);
    socket.onclose = socket.onmessage = null;
    // Closing one that is still connecting would put an error in the console.
    if (socket.readyState === WebSocket.CONNECTING) socket.addEventListener("open", hangUp);
    else socket.close();
  }

  function reconnect() {
    hangUp();
    useLive.setState({ connection: "offline" });
    // The answer tells a server that is down from a deleted project or an ended session.
    refresh(keys.flow(key));
    timer = window.setTimeout(connect, Math.min(5000, 500 * 2 ** failures++));
  }

  function connect() {
    const receive = inOrder(key);
    const origin = location.origin.replace(/^http/, "ws");
    socket = new WebSocket(`${origin}/api/v1/projects/${key}/events/`);
    socket.onclose = reconnect;
    socket.onmessage = ({ data }) => {
      clearTimeout(timer);
      timer = window.setTimeout(reconnect, SILENCE_MS);
      failures = 0;
      if (useLive.getState().connection !== "live") useLive.setState({ connection: "live" });
      receive(JSON.parse(data));
    };
  }

  connect();
  return () => {
    hangUp();
    useLive.setState(FRESH);
  };
}
