import { Columns3, Database, type LucideIcon, Search, SearchX, Table2 } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { formatNumber, includesText } from "../lib/format.ts";
import { links } from "../lib/links.ts";
import type { Matches, Table } from "../lib/model.ts";
import { usePagedQuery, useQuery } from "../lib/query.ts";
import { mayLeave, navigate, searchValue, withSearch } from "../lib/router.ts";
import { Pager, useFirst } from "../ui/grid.tsx";
import { Card, Empty, Page } from "../ui/page.tsx";
import { Loaded } from "../ui/status.tsx";
import { Highlighted } from "../ui/text.tsx";
import { allColumns, qualifiedName } from "./tables.tsx";

/** The arrow keys lead from the search box through the results and back. */
function moveFocus(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const stops = [...document.querySelectorAll<HTMLElement>(".search input, .hit")];
  stops[stops.indexOf(event.currentTarget as HTMLElement) + step]?.focus();
  event.preventDefault();
}

export function SearchBox(): VNode {
  const input = useRef<HTMLInputElement>(null);
  const isSearching = location.pathname === "/search";
  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent): void => {
      if (event.key !== "/" || (event.target as Element).closest("input, textarea, select")) return;
      event.preventDefault();
      input.current?.select();
    };
    addEventListener("keydown", focusOnSlash);
    return () => removeEventListener("keydown", focusOnSlash);
  }, []);
  const openFirst = (event: Event): void => {
    event.preventDefault();
    document.querySelector<HTMLElement>("[aria-busy=false] .hit")?.click();
  };
  return (
    <search class="search">
      <form class="filter" onSubmit={openFirst}>
        <Search />
        <input
          ref={input}
          type="search"
          aria-label="Search the catalog"
          placeholder="Search tables and columns"
          spellcheck={false}
          value={isSearching ? searchValue("q") : ""}
          onKeyDown={moveFocus}
          onInput={({ currentTarget }) =>
            mayLeave() &&
            navigate(withSearch("/search", { q: currentTarget.value }), { replace: location.pathname === "/search" })
          }
        />
        <kbd>/</kbd>
      </form>
    </search>
  );
}

function Hit({ href, icon: Icon, children }: { href: string; icon: LucideIcon; children: ComponentChildren }): VNode {
  return (
    <a class="hit" href={href} onKeyDown={moveFocus}>
      <Icon />
      {children}
    </a>
  );
}

function NameHits({ title, matches, text }: { title: "Databases" | "Tables"; matches: Matches; text: string }): VNode {
  const isTable = title === "Tables";
  const { Count, Best } = matches;
  const [shown, more] = useFirst(Best, 10);
  const count = Count > Best.length ? `The best ${Best.length} of ${formatNumber(Count)}` : Count;
  return (
    <Card title={title} tools={<span class="muted">{count}</span>} isFlush>
      {shown.map((match) => (
        <Hit
          key={qualifiedName(match)}
          href={isTable ? links.table(match) : links.database(match.Name)}
          icon={isTable ? Table2 : Database}
        >
          <strong>
            <Highlighted text={match.Name} wanted={text.slice(text.indexOf(".") + 1)} />
          </strong>
          {isTable && <span class="muted">in {match.DatabaseName}</span>}
        </Hit>
      ))}
      {more}
    </Card>
  );
}

/** Where in a table the text was found, other than in its name. */
function mentionsOf(table: Table, text: string): { columns: string[]; others: string[] } {
  const columns = allColumns(table)
    .filter(({ Name, Comment }) => includesText(Name, text) || includesText(Comment, text))
    .map(({ Name, Comment }) => (includesText(Name, text) ? Name : `${Name}: ${Comment}`));
  const properties = Object.entries(table.Parameters ?? {}).map(([name, value]) => `${name} = ${value}`);
  return { columns, others: [table.Description ?? "", ...properties].filter((it) => includesText(it, text)) };
}

function Results({ text }: { text: string }): VNode {
  const names = useQuery("Limno.SearchNames", { Text: text }, { keepsLast: true, delay: 60 });
  const contents = usePagedQuery("SearchTables", { SearchText: text, MaxResults: 50 }, { delay: 150 });
  const mentions = (contents.data?.TableList ?? [])
    .map((table) => ({ table, ...mentionsOf(table, text) }))
    .filter(({ columns, others }) => columns.length + others.length > 0);
  const hasMentions =
    mentions.length > 0 ||
    contents.pages.number > 1 ||
    contents.pages.next !== undefined ||
    contents.error !== undefined;
  return (
    <Loaded query={names}>
      {({ Databases, Tables }) => (
        <div class="stack" aria-busy={names.isPending}>
          {Databases.Count > 0 && <NameHits title="Databases" matches={Databases} text={text} />}
          {Tables.Count > 0 && <NameHits title="Tables" matches={Tables} text={text} />}
          {hasMentions && (
            <Card title="Columns, comments and properties" isFlush>
              <Loaded query={contents}>
                {() =>
                  mentions.map(({ table, columns, others }) => (
                    <Hit
                      key={qualifiedName(table)}
                      href={columns.length > 0 ? withSearch(links.table(table), { filter: text }) : links.table(table)}
                      icon={columns.length > 0 ? Columns3 : Table2}
                    >
                      <strong>{qualifiedName(table)}</strong>
                      {[...columns, ...others].slice(0, 4).map((mention) => (
                        <code key={mention}>
                          <Highlighted text={mention} wanted={text} />
                        </code>
                      ))}
                    </Hit>
                  ))
                }
              </Loaded>
              {contents.data && mentions.length === 0 && (
                <p class="card-body muted">The tables on this page match only by name.</p>
              )}
              <Pager pages={contents.pages} />
            </Card>
          )}
          {Databases.Count + Tables.Count === 0 && !hasMentions && !contents.isPending && (
            <Card>
              <Empty icon={SearchX} title="Nothing matches">
                No database, table, column, comment or property holds “{text}”.
              </Empty>
            </Card>
          )}
        </div>
      )}
    </Loaded>
  );
}

export function SearchPage(): VNode {
  const text = searchValue("q").trim();
  return (
    <Page title="Search" width="narrow">
      {text ? (
        <Results text={text} />
      ) : (
        <Card>
          <Empty icon={Search} title="Type to search">
            Any part of the name of a database, table or column will do, and so will database.table.
          </Empty>
        </Card>
      )}
    </Page>
  );
}
