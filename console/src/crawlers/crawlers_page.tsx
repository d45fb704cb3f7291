import { Plus, Radar } from "lucide-preact";
import type { VNode } from "preact";
import { none } from "../lib/format.ts";
import { links } from "../lib/links.ts";
import type { Crawler } from "../lib/model.ts";
import { useAction, usePagedQuery } from "../lib/query.ts";
import { WriteLink } from "../ui/buttons.tsx";
import { Grid, type GridColumn } from "../ui/grid.tsx";
import { Card, Empty, Page } from "../ui/page.tsx";
import { Loaded, Problem } from "../ui/status.tsx";
import { When } from "../ui/text.tsx";
import { CrawlerBadge, pollInterval, RunButton } from "./running.tsx";
import { ScheduleInShort } from "./schedule.tsx";
import { listTargets, placesOf } from "./targets.ts";

export function CrawlersPage(): VNode {
  const crawlers = usePagedQuery(
    "GetCrawlers",
    { MaxResults: 25 },
    { pollEvery: (data) => pollInterval(data?.Crawlers ?? []) },
  );
  const action = useAction();
  const columns: GridColumn<Crawler>[] = [
    {
      title: "Crawler",
      cell: ({ Name }) => (
        <a class="name" href={links.crawler(Name)}>
          <Radar /> {Name}
        </a>
      ),
    },
    { title: "State", kind: "tight", cell: (crawler) => <CrawlerBadge crawler={crawler} /> },
    {
      title: "Targets",
      kind: "long",
      cell: ({ Targets }) => <code>{listTargets(Targets).flatMap(placesOf).join(", ")}</code>,
    },
    { title: "Database", cell: ({ DatabaseName }) => DatabaseName || none },
    { title: "Schedule", cell: (crawler) => <ScheduleInShort schedule={crawler.Schedule} /> },
    { title: "Last run", kind: "number", cell: ({ LastCrawl }) => <When seconds={LastCrawl?.StartTime} /> },
    { title: "", kind: "tight", cell: (crawler) => <RunButton crawler={crawler} action={action} /> },
  ];
  const create = (
    <WriteLink href={links.create("crawler")} icon={Plus} isPrimary>
      New crawler
    </WriteLink>
  );
  const empty = (
    <Empty icon={Radar} title="No crawlers yet">
      A crawler reads a folder, bucket or database, and keeps its tables up to date in the catalog.
    </Empty>
  );
  return (
    <Page title="Crawlers" summary="They find tables, on demand or on a schedule." actions={create}>
      <Problem error={action.error} />
      <Card isFlush>
        <Loaded query={crawlers}>
          {({ Crawlers }) => (
            <Grid
              label="Crawlers"
              rows={Crawlers}
              columns={columns}
              keyOf={({ Name }) => Name}
              pages={crawlers.pages}
              empty={empty}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
