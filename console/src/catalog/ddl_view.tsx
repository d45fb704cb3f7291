import type { VNode } from "preact";
import type { Table } from "../lib/model.ts";
import { useQuery } from "../lib/query.ts";
import { searchValue, setSearch } from "../lib/router.ts";
import { Choice } from "../ui/buttons.tsx";
import { Card } from "../ui/page.tsx";
import { Loaded } from "../ui/status.tsx";
import { CopyButton } from "../ui/text.tsx";
import { about } from "./tables.tsx";

const dialects: Record<string, string> = { athena: "Athena", trino: "Trino", spark: "Spark", duckdb: "DuckDB" };

export function DdlView({ table }: { table: Table }): VNode {
  const dialect = searchValue("dialect") || "athena";
  const ddl = useQuery("Limno.GetTableDdl", { ...about(table), Dialect: dialect }, { keepsLast: true });
  const script = ddl.data && `${ddl.data.Statements.join("\n")}\n`;
  const tools = (
    <>
      <Choice
        label="Dialect"
        value={dialect}
        options={dialects}
        onChange={(chosen) => setSearch({ dialect: chosen })}
      />
      {script && <CopyButton text={script} label="Copy the DDL" />}
    </>
  );
  return (
    <Card tools={tools} isFlush>
      <Loaded query={ddl}>{() => <pre>{script}</pre>}</Loaded>
    </Card>
  );
}
