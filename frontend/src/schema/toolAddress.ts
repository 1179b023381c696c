/** The open tool is in the Flow's address. The tab remembers it while the user is in an editor. */
import { useNavigate } from "react-router";
import { useGraph } from "../flow/queries";
import { paths } from "../shell/paths";

const storageKey = (key: string) => `flowstudio-tool-${key}`;

/** The query of its address, or an empty one. */
export function rememberedTool(key: string): URLSearchParams {
  try {
    return new URLSearchParams(sessionStorage.getItem(storageKey(key)) ?? "");
  } catch {
    return new URLSearchParams();
  }
}

export function rememberTool(key: string, query: string) {
  try {
    sessionStorage.setItem(storageKey(key), query);
  } catch {
    // Without storage, only Back leads to it again.
  }
}

/** By project. */
const returns = new Map<string, string>();

/** For a tool that hands over to another: closing that one leads to this query, if there is one. */
export function returnTo(key: string, query: string) {
  returns.set(key, query);
}

export function useCloseTool() {
  const { key } = useGraph();
  const navigate = useNavigate();
  return () => {
    const query = returns.get(key);
    returns.delete(key);
    rememberTool(key, "");
    navigate(`${paths.flow(key)}${query ? `?${query}` : ""}`);
  };
}
