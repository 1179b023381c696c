import { useDebouncedCallback } from "@mantine/hooks";
import { useCallback, useEffect, useRef, useState } from "react";
import { useNavigate, useSearchParams } from "react-router";

/** Changes some of the URL's parameters, and keeps the rest. A blank one is dropped. */
export function useSetParams() {
  const navigate = useNavigate();
  return useCallback(
    (changes: Record<string, string | null | undefined>, replace = false) => {
      const params = new URLSearchParams(location.search);
      for (const [name, value] of Object.entries(changes)) {
        if (value) params.set(name, value);
        else params.delete(name);
      }
      navigate({ search: `${params}` }, { replace });
    },
    [navigate],
  );
}

/** A field's text, which reaches the URL when the typing pauses. */
export function useTypedParam(name: string) {
  const given = useSearchParams()[0].get(name) ?? "";
  const setParams = useSetParams();
  const [text, setText] = useState(given);
  /** What this field last put in the URL. Anything else there came by a link, or by going back. */
  const applied = useRef(given);
  const apply = useDebouncedCallback((next: string) => {
    const refines = !!applied.current && !!next;
    applied.current = next;
    setParams({ [name]: next }, refines);
  }, 350);
  const cancel = useRef(apply.cancel);
  cancel.current = apply.cancel;
  useEffect(() => {
    if (given === applied.current) return;
    applied.current = given;
    cancel.current();
    setText(given);
  }, [given]);
  function type(next: string) {
    setText(next);
    apply(next);
  }
  return [text, type] as const;
}
