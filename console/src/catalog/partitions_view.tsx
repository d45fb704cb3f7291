import { Layers, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { formatBytes, formatNumber, plainPath } from "../lib/format.ts";
import type { Column, Partition, Table } from "../lib/model.ts";
import { usePagedQuery } from "../lib/query.ts";
import { searchValue, setSearch } from "../lib/router.ts";
import { Filter, Grid, type GridColumn } from "../ui/grid.tsx";
import { Card, Empty } from "../ui/page.tsx";
import { Loaded, Notice } from "../ui/status.tsx";
import { When } from "../ui/text.tsx";
import { Indexes } from "./indexes.tsx";
import { equalling, PartitionChart } from "./partition_chart.tsx";
import { about } from "./tables.tsx";

function columnsFor(keys: Column[], root: string): GridColumn<Partition>[] {
  const parameter = (partition: Partition, name: string): string | undefined =>
    partition.Parameters?.[name] ?? partition.StorageDescriptor?.Parameters?.[name];
  const place = ({ StorageDescriptor: { Location = "" } = {} }: Partition): VNode => (
    <code title={Location}>
      {root && Location.startsWith(root) ? `…/${Location.slice(root.length)}` : plainPath(Location)}
    </code>
  );
  return [
    ...keys.map(({ Name }, index) => ({ title: Name, cell: (row: Partition) => <strong>{row.Values[index]}</strong> })),
    { title: "Location", kind: "long", cell: place },
    {
      title: "Files",
      kind: "number",
      cell: (row) => formatNumber(parameter(row, "objectCount") ?? parameter(row, "numFiles")),
    },
    {
      title: "Rows",
      kind: "number",
      cell: (row) => formatNumber(parameter(row, "recordCount") ?? parameter(row, "numRows")),
    },
    {
      title: "Size",
      kind: "number",
      cell: (row) => formatBytes(parameter(row, "sizeKey") ?? parameter(row, "totalSize")),
    },
    { title: "Added", kind: "number", cell: (row) => <When seconds={row.CreationTime} /> },
  ];
}

function Partitions({ table, keys }: { table: Table; keys: Column[] }): VNode {
  const filter = searchValue("filter");
  const request = { ...about(table), Expression: filter, ExcludeColumnSchema: true, MaxResults: 25 };
  const partitions = usePagedQuery("GetPartitions", request, { delay: 250 });
  const first = partitions.data?.Partitions[0];
  const setFilter = (text: string): void => setSearch({ filter: text });
  const example = equalling(keys, first?.Values.slice(0, 2) ?? ["value"]);
  const empty = filter ? (
    <Empty icon={SearchX} title="No partition matches" />
  ) : (
    <Empty icon={Layers} title="No partitions yet">
      A crawl of the table's location adds them, and so do engines as they write.
    </Empty>
  );
  return (
    <Card tools={<Filter label="Filter partitions" example={example} value={filter} onChange={setFilter} />} isFlush>
      {filter && partitions.error ? (
        <Notice tone="warning">{partitions.error.message}</Notice>
      ) : (
        <Loaded query={partitions}>
          {({ Partitions: rows }) => (
            <>
              {first && <PartitionChart table={table} keys={keys} filter={filter} onFilter={setFilter} />}
              <Grid
                label="Partitions"
                rows={rows}
                columns={columnsFor(keys, table.StorageDescriptor?.Location?.replace(/\/?$/, "/") ?? "")}
                keyOf={(row) => JSON.stringify(row.Values)}
                pages={partitions.pages}
                empty={empty}
              />
            </>
          )}
        </Loaded>
      )}
    </Card>
  );
}

export function PartitionsView({ table }: { table: Table }): VNode {
  const keys = table.PartitionKeys ?? [];
  return keys.length === 0 ? (
    <Card>
      <Empty icon={Layers} title="This table has no partition keys" />
    </Card>
  ) : (
    <>
      <Partitions table={table} keys={keys} />
      <Indexes table={table} keys={keys} />
    </>
  );
}
