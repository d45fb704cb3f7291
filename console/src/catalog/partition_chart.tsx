import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted, formatBytes, formatNumber } from "../lib/format.ts";
import type { Column, PartitionBar, Table } from "../lib/model.ts";
import { useQuery } from "../lib/query.ts";
import { searchValue, setSearch } from "../lib/router.ts";
import { Choice } from "../ui/buttons.tsx";
import { Loaded } from "../ui/status.tsx";
import { about } from "./tables.tsx";

function comparison(key: Column | undefined, operator: string, value = ""): string {
  const name = key?.Name ?? "";
  const identifier = /^[a-z_]\w*$/.test(name) ? name : `\`${name.replaceAll("`", "``")}\``;
  return `${identifier} ${operator} '${value.replaceAll("'", "''")}'`;
}

/** The filter for partitions that start with these values. */
export function equalling(keys: Column[], values: string[]): string {
  return values.map((value, index) => comparison(keys[index], "=", value)).join(" AND ");
}

/** A filter that holds the bar's partitions, with few others. */
function filterFor(keys: Column[], { First, Last }: PartitionBar): string {
  const parting = First.findIndex((value, index) => value !== Last[index]);
  if (parting < 0) return equalling(keys, First);
  const bounds = [comparison(keys[parting], ">=", First[parting]), comparison(keys[parting], "<=", Last[parting])];
  return [equalling(keys, First.slice(0, parting)), ...bounds].filter(Boolean).join(" AND ");
}

function nameOf({ First, Last }: PartitionBar): string {
  return [...new Set([First.join(" / "), Last.join(" / ")])].join(" to ");
}

function Bars({ bars, onChoose }: { bars: PartitionBar[]; onChoose: (bar: PartitionBar) => void }): VNode {
  const [active, setActive] = useState<number>();
  const hasSizes = bars.some(({ Bytes }) => Bytes > 0);
  const heightOf = (bar: PartitionBar): number => (hasSizes ? bar.Bytes : bar.Partitions);
  const tallest = Math.max(...bars.map(heightOf));
  const shown = active === undefined ? undefined : bars[active];
  const summed = shown ? [shown] : bars;
  const partitions = summed.reduce((sum, bar) => sum + bar.Partitions, 0);
  const bytes = summed.reduce((sum, bar) => sum + bar.Bytes, 0);
  const step = (event: KeyboardEvent): void => {
    const bar = event.currentTarget as HTMLElement;
    const next = { ArrowLeft: bar.previousElementSibling, ArrowRight: bar.nextElementSibling }[event.key];
    (next as HTMLElement | undefined)?.focus();
  };
  return (
    <>
      <p class="chart-reading" aria-live="polite">
        {shown && <strong>{nameOf(shown)}: </strong>}
        {counted(partitions, "partition")}, {hasSizes ? formatBytes(bytes) : "of which the catalog knows no sizes"}
      </p>
      <div class="chart-scale">
        <span>{hasSizes ? formatBytes(tallest) : formatNumber(tallest)}</span>
        <span>0</span>
      </div>
      <div class="chart-bars" onPointerLeave={() => setActive(undefined)}>
        {bars.map((bar, index) => (
          <button
            key={nameOf(bar)}
            type="button"
            aria-label={`${nameOf(bar)}: ${formatBytes(bar.Bytes)}`}
            tabIndex={index === 0 ? 0 : -1}
            style={{ "--height": `${(100 * heightOf(bar)) / tallest}%` }}
            onPointerEnter={() => setActive(index)}
            onFocus={() => setActive(index)}
            onKeyDown={step}
            onClick={() => onChoose(bar)}
          />
        ))}
      </div>
      <div class="chart-axis">
        <span>{bars[0]?.First.join(" / ")}</span>
        <span>{bars.length > 1 && bars.at(-1)?.Last.join(" / ")}</span>
      </div>
    </>
  );
}

interface PartitionChartProps {
  table: Table;
  keys: Column[];
  filter: string;
  onFilter: (filter: string) => void;
}

export function PartitionChart({ table, keys, filter, onFilter }: PartitionChartProps): VNode {
  const depth = Math.min(Number(searchValue("keys")) || keys.length, keys.length);
  const request = { ...about(table), Expression: filter, Keys: depth };
  const summary = useQuery("Limno.SummarizePartitions", request, { keepsLast: true, delay: 300 });
  const narrowTo = (bar: PartitionBar): void => {
    setSearch({ keys: depth + 1 < keys.length ? String(depth + 1) : undefined });
    onFilter(filterFor(keys, bar));
  };
  return (
    <figure class="chart" aria-busy={summary.isPending}>
      <figcaption>
        <h2>Size by partition</h2>
        {keys.length > 1 && (
          <Choice
            label="Sum up by"
            value={String(depth)}
            options={Object.fromEntries(keys.map(({ Name }, index) => [index + 1, Name]))}
            onChange={(count) => setSearch({ keys: count })}
          />
        )}
      </figcaption>
      <Loaded query={summary}>
        {({ Bars: bars, GroupsPerBar, IsComplete }) => (
          <>
            <Bars bars={bars} onChoose={narrowTo} />
            <p class="hint">
              {GroupsPerBar > 1 &&
                `Each bar sums ${formatNumber(GroupsPerBar)} neighbours, and the last one what is left. `}
              {!IsComplete && "Only the first partitions were summed: filter on the first key to see the others. "}
              Select a bar to filter by it.
            </p>
          </>
        )}
      </Loaded>
    </figure>
  );
}
