import { Anchor } from "@mantine/core";
import { useState } from "react";
import { formatNumber } from "../shell/format";

interface Props {
  label: string;
  bars: { name: string; size: number; text: string }[];
}

const FIRST = 12;

/** Largest first. */
export function Bars({ label, bars }: Props) {
  const [all, setAll] = useState(false);
  const sorted = bars.toSorted((a, b) => b.size - a.size);
  const largest = Math.max(sorted[0]?.size ?? 0, Number.MIN_VALUE);
  return (
    <div>
      <ul className="ranking" aria-label={label}>
        {sorted.slice(0, all ? undefined : FIRST).map(({ name, size, text }) => (
          <li key={name}>
            <span className="ellipsis" title={name}>
              {name}
            </span>
            <span className="rail">
              <span style={{ width: `${(100 * Math.max(size, 0)) / largest}%` }} />
            </span>
            <span className="muted">{text}</span>
          </li>
        ))}
      </ul>
      {bars.length > FIRST && (
        <Anchor component="button" size="sm" mt={6} onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show all ${formatNumber(bars.length)}`}
        </Anchor>
      )}
    </div>
  );
}
