import type { VNode } from "preact";
import { links } from "../lib/links.ts";
import type { Storage, Table, TableName } from "../lib/model.ts";
import { useQuery } from "../lib/query.ts";
import { searchValue } from "../lib/router.ts";
import { PairsField, SelectField, TextField } from "../ui/fields.tsx";
import { type Change, Form, useDraft } from "../ui/form.tsx";
import { Card, type Crumb, Page } from "../ui/page.tsx";
import { LoadedPage, Notice } from "../ui/status.tsx";
import { ColumnsEditor } from "./columns_editor.tsx";
import { formats, parquet } from "./formats.ts";
import { LinkForm } from "./link_form.tsx";
import { allColumns, formatOf, trailTo, useNameSuggestions } from "./tables.tsx";

function blankTable(): Table {
  return {
    DatabaseName: searchValue("database"),
    Name: "",
    TableType: "EXTERNAL_TABLE",
    Parameters: { classification: parquet.classification },
    StorageDescriptor: { ...parquet.storage, Columns: [{ Name: "", Type: "string" }] },
    PartitionKeys: [],
  };
}

function StorageFields({ table, change }: { table: Table; change: Change<Table> }): VNode {
  const storage = table.StorageDescriptor ?? {};
  const serde = storage.SerdeInfo ?? {};
  const changeStorage: Change<Storage> = (changes) => change({ StorageDescriptor: { ...storage, ...changes } });
  const current = formats.find((it) => it.storage.SerdeInfo?.SerializationLibrary === serde.SerializationLibrary);
  const chooseFormat = (label: string): void => {
    const format = formats.find((it) => it.label === label);
    if (!format) return;
    changeStorage(format.storage);
    change({ Parameters: { ...table.Parameters, classification: format.classification } });
  };
  return (
    <Card title="Storage">
      <div class="columns">
        <TextField
          label="Location"
          placeholder="s3://bucket/table/"
          value={storage.Location}
          onChange={(Location) => changeStorage({ Location })}
          isCode
        />
        <SelectField
          label="Format"
          value={current?.label ?? "Other"}
          options={Object.fromEntries(formats.map(({ label }) => [label, label]))}
          onChange={chooseFormat}
        />
      </div>
      <PairsField
        label="SerDe parameters"
        noun="parameter"
        value={serde.Parameters}
        onChange={(Parameters) => changeStorage({ SerdeInfo: { ...serde, Parameters } })}
      />
      <details>
        <summary>Hive classes</summary>
        <div class="stack">
          <TextField
            label="SerDe"
            value={serde.SerializationLibrary}
            onChange={(text) => changeStorage({ SerdeInfo: { ...serde, SerializationLibrary: text || undefined } })}
            isCode
          />
          <TextField
            label="Input format"
            value={storage.InputFormat}
            onChange={(InputFormat) => changeStorage({ InputFormat })}
            isCode
          />
          <TextField
            label="Output format"
            value={storage.OutputFormat}
            onChange={(OutputFormat) => changeStorage({ OutputFormat })}
            isCode
          />
        </div>
      </details>
    </Card>
  );
}

export function TableForm({ existing }: { existing?: Table }): VNode {
  const [table, change] = useDraft(existing ?? blankTable());
  const { DatabaseName, VersionId } = table;
  const databases = useNameSuggestions(existing ? "" : DatabaseName);
  const columns = allColumns(table);
  const namesakes = Map.groupBy(columns, ({ Name }) => Name.toLowerCase());
  const editing = {
    knownTypes: new Set(existing && allColumns(existing).map(({ Type }) => Type)),
    isRepeated: (name: string): boolean => name !== "" && (namesakes.get(name.toLowerCase())?.length ?? 0) > 1,
  };
  // With other key types the catalog stores every partition anew, which is too much to rehearse at each keystroke.
  const keyTypes = (of: Table): string => (of.PartitionKeys ?? []).map(({ Type }) => Type).join();
  const isQuickToRehearse = !existing || keyTypes(existing) === keyTypes(table);
  const trail: Crumb[] = existing
    ? [...trailTo(DatabaseName), [existing.Name, links.table(existing)]]
    : trailTo(searchValue("database"));
  const format = existing && formatOf(existing);
  return (
    <Page title={existing ? "Edit table" : "New table"} trail={trail} width="narrow">
      {(format === "iceberg" || format === "delta") && (
        <Notice tone="warning">
          Engines read this table's columns from its own metadata files, which an edit here does not change.
        </Notice>
      )}
      <Form
        operation={existing ? "UpdateTable" : "CreateTable"}
        request={{ DatabaseName, VersionId, TableInput: table }}
        isCheckable={isQuickToRehearse && [DatabaseName, table.Name, ...columns.map(({ Name }) => Name)].every(Boolean)}
        submitLabel={existing ? "Save" : "Create table"}
        doneHref={links.table(table)}
        cancelHref={trail.at(-1)?.[1]}
      >
        <Card>
          {!existing && (
            <div class="columns">
              <TextField
                label="Database"
                value={DatabaseName}
                suggestions={databases}
                onChange={(text) => change({ DatabaseName: text })}
                required
              />
              <TextField label="Name" value={table.Name} onChange={(Name) => change({ Name })} required />
            </div>
          )}
          <TextField
            label="Description"
            value={table.Description}
            onChange={(text) => change({ Description: text || undefined })}
            rows={2}
          />
        </Card>
        <Card
          title="Columns"
          tools={existing?.Parameters?.UPDATED_BY_CRAWLER && <span class="hint">Later crawls keep your edits.</span>}
        >
          <ColumnsEditor
            noun="column"
            columns={table.StorageDescriptor?.Columns ?? []}
            onChange={(Columns) => change({ StorageDescriptor: { ...table.StorageDescriptor, Columns } })}
            {...editing}
          />
        </Card>
        <Card title="Partition keys">
          <ColumnsEditor
            noun="partition key"
            columns={table.PartitionKeys ?? []}
            onChange={(PartitionKeys) => change({ PartitionKeys })}
            {...editing}
          />
        </Card>
        <StorageFields table={table} change={change} />
        <Card>
          <PairsField label="Properties" value={table.Parameters} onChange={(Parameters) => change({ Parameters })} />
        </Card>
      </Form>
    </Page>
  );
}

export function EditTablePage(name: TableName): VNode {
  const query = useQuery("GetTable", name, { isOneOff: true });
  return (
    <LoadedPage query={query} title="Edit table" trail={trailTo(name.DatabaseName)}>
      {({ Table: table }) =>
        table.TargetTable ? (
          <LinkForm
            existing={{
              kind: "table",
              name: table.Name,
              database: table.DatabaseName,
              targetDatabase: table.TargetTable.DatabaseName,
              targetTable: table.TargetTable.Name,
            }}
          />
        ) : (
          <TableForm existing={table} />
        )
      }
    </LoadedPage>
  );
}
