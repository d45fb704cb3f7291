import { EyeOff, TriangleAlert } from "lucide-preact";
import type { VNode } from "preact";
import { counted, formatNumber } from "../lib/format.ts";
import type { MapEntry } from "../lib/model.ts";
import { type Folders, isFolder } from "./folders.ts";

export function isIgnored(entry: MapEntry): boolean {
  return entry.table_count === 0 && entry.odd === 0;
}

/** A background in which each of the entry's tables has its share of the bytes. What is in no table is left clear. */
export function sharesOf(entry: MapEntry, folders: Folders): string {
  const inTables = entry.tables.reduce((sum, { bytes }) => sum + bytes, 0);
  let end = 0;
  const stops = entry.tables.map(({ name, bytes }) => {
    const start = end;
    end += 100 * (inTables > 0 ? bytes / entry.bytes : 1 / entry.tables.length);
    return `${folders.colorOf(name)} ${start}% ${end}%`;
  });
  const rest = entry.table_count > entry.tables.length ? "var(--faint)" : "transparent";
  return `linear-gradient(to right, ${[...stops, `${rest} ${end}% 100%`].join(", ")})`;
}

export function Marks({ entry }: { entry: MapEntry }): VNode {
  const { odd, ignored } = entry;
  const hasCounts = isFolder(entry);
  return (
    <>
      {odd > 0 && (
        <span class="mark" data-tone="warning" title={hasCounts ? counted(odd, "odd file") : "Odd: see the findings"}>
          <TriangleAlert /> {hasCounts ? formatNumber(odd) : "odd"}
        </span>
      )}
      {ignored > 0 && (
        <span class="mark" data-tone="neutral" title={hasCounts ? counted(ignored, "ignored file") : entry.reason}>
          <EyeOff /> {hasCounts ? formatNumber(ignored) : "ignored"}
        </span>
      )}
    </>
  );
}
