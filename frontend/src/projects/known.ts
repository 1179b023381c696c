import { useQuery } from "@tanstack/react-query";
import { ApiError, api, ok } from "../api/client";
import { queryClient } from "../api/queryClient";

const queryKey = ["projects"];

export function useProjects() {
  return useQuery({ queryKey, queryFn: () => ok(api.GET("/api/v1/projects/")) });
}

export const refreshProjects = () => void queryClient.invalidateQueries({ queryKey });

export interface ProjectDialog {
  project: { key: string; name: string };
  onClose: () => void;
}

export const KEY_HINT = "Stands for the project in addresses and commands. It cannot change later.";

export function keyFrom(name: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (plain.match(/[a-z0-9]+/g) ?? []).join("_").slice(0, 50);
}

/** Tells of a bad key before a large file is sent, or much data copied. */
export function useKeys() {
  const taken = new Set(useProjects().data?.projects.map((each) => each.key));
  return {
    free(wanted: string) {
      let key = wanted;
      for (let number = 2; taken.has(key); number++) key = `${wanted.slice(0, 45)}_${number}`;
      return key;
    },
    problem(key: string) {
      if (taken.has(key)) return "Another project has this key.";
      return /^(\w[\w-]{0,49})?$/.test(key) ? null : "Use up to 50 letters, digits, _ and -.";
    },
  };
}

export const errorAt = (error: Error | null, field: string) =>
  error instanceof ApiError && error.field === field ? error.message : null;
