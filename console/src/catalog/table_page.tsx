import { Map as MapIcon, Pencil } from "lucide-preact";
import type { VNode } from "preact";
import { write } from "../lib/api.ts";
import { formatBytes, formatNumber } from "../lib/format.ts";
import { links } from "../lib/links.ts";
import type { Table, TableName } from "../lib/model.ts";
import { useQuery } from "../lib/query.ts";
import { navigate } from "../lib/router.ts";
import { DeleteButton, WriteLink } from "../ui/buttons.tsx";
import { type Crumb, Figures, Page, Tabs } from "../ui/page.tsx";
import { LoadedPage, Notice } from "../ui/status.tsx";
import { Copyable, When } from "../ui/text.tsx";
import { DdlView } from "./ddl_view.tsx";
import { OriginView } from "./origin_view.tsx";
import { PartitionsView } from "./partitions_view.tsx";
import { PropertiesView } from "./properties_view.tsx";
import { SchemaView } from "./schema_view.tsx";
import { qualifiedName, sourceOf, TableBadges, trailTo } from "./tables.tsx";
import { VersionsView } from "./versions_view.tsx";

const views = [
  { path: [], label: "Schema", View: SchemaView },
  { path: ["partitions"], label: "Partitions", View: PartitionsView },
  { path: ["properties"], label: "Properties", View: PropertiesView },
  { path: ["versions"], label: "Versions", View: VersionsView },
  { path: ["origin"], label: "Origin", View: OriginView },
  { path: ["ddl"], label: "DDL", View: DdlView },
] as const;

function Actions({ table }: { table: Table }): VNode {
  const { DatabaseName, Name, TargetTable } = table;
  const path = sourceOf(table);
  const consequence = TargetTable
    ? "The table that it leads to stays as it is."
    : "Its partitions and versions go too. No data file is touched, so a crawler may find it again.";
  return (
    <>
      <DeleteButton
        noun={TargetTable ? "link" : "table"}
        name={Name}
        consequence={consequence}
        onDelete={() => write("DeleteTable", { DatabaseName, Name }).then(() => navigate(links.database(DatabaseName)))}
      />
      {path && table.Parameters?.UPDATED_BY_CRAWLER && (
        <a class="button" href={links.map({ database: (TargetTable ?? table).DatabaseName, path })}>
          <MapIcon /> Show on map
        </a>
      )}
      <WriteLink href={links.table(table, "edit")} icon={Pencil} isPrimary>
        Edit
      </WriteLink>
    </>
  );
}

function TableOverview({ table, view }: { table: Table; view: string }): VNode {
  const { Parameters: parameters = {}, TargetTable: target } = table;
  const location = table.StorageDescriptor?.Location;
  const current = views.find(({ path }) => path[0] === view) ?? views[0];
  return (
    <Page
      title={table.Name}
      trail={trailTo(table.DatabaseName)}
      badges={<TableBadges table={table} />}
      summary={table.Description}
      actions={<Actions table={table} />}
    >
      {target && (
        <Notice tone={table.StorageDescriptor ? "info" : "warning"}>
          This is a link to <a href={links.table(target)}>{qualifiedName(target)}</a>
          {table.StorageDescriptor ? "." : ", which has no definition to show."}
        </Notice>
      )}
      {parameters.DEPRECATED_BY_CRAWLER && (
        <Notice tone="warning">A crawl found no data for this table, and marked it as deprecated.</Notice>
      )}
      <Figures
        figures={[
          ["Columns", formatNumber(table.StorageDescriptor?.Columns?.length)],
          ["Partition keys", table.PartitionKeys?.length || undefined],
          ["Size", formatBytes(parameters.sizeKey ?? parameters.totalSize)],
          ["Files", formatNumber(parameters.objectCount ?? parameters.numFiles)],
          ["Rows, estimated", formatNumber(parameters.recordCount ?? parameters.numRows)],
          ["Updated", <When key="updated" seconds={table.UpdateTime} />],
          ["Location", location ? <Copyable key="location" text={location} label="Copy the location" /> : undefined],
        ]}
      />
      <Tabs
        label="Table"
        tabs={views.map(({ label, path }): Crumb => [label, links.table(table, ...path)])}
        current={links.table(table, ...current.path)}
      />
      <current.View table={table} />
    </Page>
  );
}

export function TablePage({ view, ...name }: TableName & { view: string }): VNode {
  return (
    <LoadedPage query={useQuery("GetTable", name)} title={name.Name} trail={trailTo(name.DatabaseName)}>
      {({ Table: table }) => <TableOverview table={table} view={view} />}
    </LoadedPage>
  );
}
