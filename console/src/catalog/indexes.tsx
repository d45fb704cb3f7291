import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { write } from "../lib/api.ts";
import type { Column, PartitionIndex, Table } from "../lib/model.ts";
import { useAction, useQuery } from "../lib/query.ts";
import { useCanWrite } from "../lib/session.ts";
import { DeleteButton } from "../ui/buttons.tsx";
import { AddButton, CheckField, TextField } from "../ui/fields.tsx";
import { Grid, type GridColumn } from "../ui/grid.tsx";
import { Card } from "../ui/page.tsx";
import { Badge, Loaded, Problem } from "../ui/status.tsx";
import { about } from "./tables.tsx";

// Not rehearsed while it is typed, since each rehearsal would build the whole index.
function NewIndex({ table, keys, onDone }: { table: Table; keys: Column[]; onDone: () => void }): VNode {
  const [IndexName, setName] = useState("");
  const [Keys, setKeys] = useState<string[]>([]);
  const action = useAction();
  const submit = (event: Event): void => {
    event.preventDefault();
    action.run(() =>
      write("CreatePartitionIndex", { ...about(table), PartitionIndex: { IndexName, Keys } }).then(onDone),
    );
  };
  return (
    <form class="card-body" onSubmit={submit}>
      <div class="columns">
        <TextField label="Index name" value={IndexName} onChange={setName} required />
        <fieldset class="field">
          <legend>Keys, in the order that you tick them</legend>
          <div class="row">
            {keys.map(({ Name }) => (
              <CheckField
                key={Name}
                label={Keys.includes(Name) ? `${Name} (${Keys.indexOf(Name) + 1})` : Name}
                value={Keys.includes(Name)}
                onChange={(isOn) => setKeys(isOn ? [...Keys, Name] : Keys.filter((key) => key !== Name))}
              />
            ))}
          </div>
        </fieldset>
      </div>
      <Problem error={action.error} />
      <div class="row end">
        <button type="button" onClick={onDone}>
          Cancel
        </button>
        <button type="submit" class="primary" disabled={Keys.length === 0 || action.isRunning}>
          Create index
        </button>
      </div>
    </form>
  );
}

export function Indexes({ table, keys }: { table: Table; keys: Column[] }): VNode {
  const indexes = useQuery("GetPartitionIndexes", about(table));
  const [isAdding, setAdding] = useState(false);
  const columns: GridColumn<PartitionIndex>[] = [
    { title: "Index", cell: (index) => <strong>{index.IndexName}</strong> },
    { title: "Keys", kind: "long", cell: (index) => index.Keys.map(({ Name }) => Name).join(", ") },
    {
      title: "Status",
      cell: ({ IndexStatus, BackfillErrors }) => (
        <Badge tone={BackfillErrors ? "error" : "good"}>
          {[IndexStatus, ...(BackfillErrors?.map(({ Code }) => Code) ?? [])].join(": ").toLowerCase()}
        </Badge>
      ),
    },
    {
      title: "",
      kind: "tight",
      cell: ({ IndexName }) => (
        <DeleteButton
          noun="index"
          name={IndexName}
          consequence="Filters on its keys may get slower. The partitions stay."
          onDelete={() => write("DeletePartitionIndex", { ...about(table), IndexName })}
          isQuiet
        />
      ),
    },
  ];
  const add = useCanWrite() && !isAdding && <AddButton onClick={() => setAdding(true)}>Add index</AddButton>;
  return (
    <Card title="Indexes" tools={add} isFlush>
      {isAdding && <NewIndex table={table} keys={keys} onDone={() => setAdding(false)} />}
      <Loaded query={indexes}>
        {({ PartitionIndexDescriptorList: rows }) => (
          <Grid
            label="Indexes"
            rows={rows}
            columns={columns}
            keyOf={(index) => index.IndexName}
            empty={<p class="card-body muted">None. Filters on the first keys are quick without one.</p>}
          />
        )}
      </Loaded>
    </Card>
  );
}
