import { ChevronLeft, ChevronRight, ListFilter } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { formatNumber } from "../lib/format.ts";
import type { Pages } from "../lib/query.ts";

export interface GridColumn<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** "long" is cut to the room that the others leave. */
  kind?: "number" | "long" | "tight";
}

interface GridProps<Row> {
  label: string;
  rows: Row[];
  columns: GridColumn<Row>[];
  keyOf: (row: Row) => string;
  empty?: ComponentChildren;
  pages?: Pages;
}

export function Grid<Row>({ label, rows, columns, keyOf, empty, pages }: GridProps<Row>): VNode {
  return (
    <>
      {rows.length === 0 ? (
        empty
      ) : (
        <div class="scrolls">
          <table aria-label={label}>
            <thead>
              <tr>
                {columns.map(({ title, kind }) => (
                  <th key={title} class={kind}>
                    {title}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row) => (
                <tr key={keyOf(row)}>
                  {columns.map(({ title, kind, cell }) => (
                    <td key={title} class={kind}>
                      {cell(row)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {pages && <Pager pages={pages} />}
    </>
  );
}

export function Pager({ pages }: { pages: Pages }): VNode | null {
  if (!pages.previous && !pages.next) return null;
  return (
    <nav class="card-foot" aria-label="Pages">
      <span class="muted">Page {pages.number}</span>
      <button type="button" disabled={!pages.previous} onClick={pages.previous}>
        <ChevronLeft /> Previous
      </button>
      <button type="button" disabled={!pages.next} onClick={pages.next}>
        Next <ChevronRight />
      </button>
    </nav>
  );
}

/** The first items of a list that may be very long, and a button that shows more. */
export function useFirst<Item>(items: Item[], step: number): [shown: Item[], more: VNode | null] {
  const [limit, setLimit] = useState(step);
  const more = (
    <div class="card-foot">
      <span class="muted">
        {formatNumber(limit)} of {formatNumber(items.length)}
      </span>
      <button type="button" onClick={() => setLimit(limit + step)}>
        Show more
      </button>
    </div>
  );
  return [items.slice(0, limit), items.length > limit ? more : null];
}

interface FilterProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  example?: string;
}

export function Filter({ label, value, onChange, example }: FilterProps): VNode {
  return (
    <label class={example ? "filter expression" : "filter"}>
      <ListFilter />
      <input
        type="search"
        aria-label={label}
        placeholder={example ? `${label}: ${example}` : label}
        spellcheck={false}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}
