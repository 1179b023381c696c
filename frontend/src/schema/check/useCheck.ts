import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { useSearchParams } from "react-router";
import { api, ok } from "../../api/client";
import { refresh } from "../../api/queryClient";
import { useGraph, useStatuses } from "../../flow/queries";
import { isActive, useJobs } from "../../jobs/queries";

const DEFAULTS = { data: true, recipes: true, slow: false, recheck: false };
export type Option = keyof typeof DEFAULTS;
export type Options = typeof DEFAULTS;

/** They are in the address, and so outlast a reload or a fix in an editor. */
function useOptions() {
  const [search, setSearch] = useSearchParams();
  const given = (name: Option) => (search.has(name) ? search.get(name) === "1" : DEFAULTS[name]);
  // A checkbox must follow its click at once, and the address does not.
  const [options, setOptions] = useState<Options>({
    data: given("data"),
    recipes: given("recipes"),
    slow: given("slow"),
    recheck: given("recheck"),
  });
  function addressWith(chosen: Options): string {
    const query = new URLSearchParams(search);
    for (const name of Object.keys(DEFAULTS) as Option[]) {
      if (chosen[name] === DEFAULTS[name]) query.delete(name);
      else query.set(name, chosen[name] ? "1" : "0");
    }
    query.delete("select");
    return query.toString();
  }
  function set(option: Option, on: boolean) {
    const next = { ...options, [option]: on };
    setOptions(next);
    setSearch(addressWith(next), { replace: true });
  }
  return [options, set, addressWith(options)] as const;
}

/** Checks at once, and again when an option, the Flow or its data has changed. */
export function useCheck(nodes: string[]) {
  const { key, revision } = useGraph();
  const [options, setOption, address] = useOptions();
  // Only a check that the user asks for starts afresh, or each edit would scan every source.
  const asked = useRef(false);
  const query = useQuery({
    // Outside the project's keys, whose refresh would wait for a slow check.
    queryKey: ["check", key, nodes, options],
    queryFn: ({ signal }) => {
      const body = { ...options, nodes, recheck: options.recheck && asked.current };
      asked.current = false;
      const params = { path: { key } };
      return ok(api.POST("/api/v1/projects/{key}/consistency-check/", { params, body, signal }));
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  const statuses = useStatuses();
  const building = useJobs().data?.jobs.some(isActive);
  const seen = useRef({ revision, statuses });
  useEffect(() => {
    const before = seen.current;
    seen.current = { revision, statuses: building ? before.statuses : statuses };
    const built = before.statuses && before.statuses !== seen.current.statuses;
    if (built || before.revision !== revision) refresh(["check", key]);
  }, [key, revision, statuses, building]);

  return {
    report: query.data,
    error: query.error,
    busy: query.isFetching,
    options,
    /** The query that leads back to this check. */
    address,
    set(option: Option, on: boolean) {
      asked.current = true;
      setOption(option, on);
    },
    again() {
      asked.current = true;
      query.refetch();
    },
  };
}

export type Check = ReturnType<typeof useCheck>;
