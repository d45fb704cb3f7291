import { ChevronRight, Columns3, KeyRound } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted, includesText } from "../lib/format.ts";
import type { Column, Table, TypeTree } from "../lib/model.ts";
import { useQuery } from "../lib/query.ts";
import { searchValue, setSearch } from "../lib/router.ts";
import { Filter, useFirst } from "../ui/grid.tsx";
import { Card, Empty } from "../ui/page.tsx";
import { Badge } from "../ui/status.tsx";
import { Highlighted } from "../ui/text.tsx";
import { allColumns } from "./tables.tsx";

/** What the server makes of type strings: a tree or a problem for each. */
export function useTypes(columns: Column[]): Map<string, { Tree?: TypeTree; Problem?: string }> {
  const Types = [...new Set(columns.flatMap(({ Type }) => (Type ? [Type] : [])))].slice(0, 1000);
  const { data } = useQuery("Limno.DescribeTypes", { Types }, { keepsLast: true, delay: 200 });
  return new Map(data?.Types.map((type) => [type.Text, type]));
}

/** A type in short, such as array<struct>, and the fields that this leaves out. */
function outline({ Kind, Children }: TypeTree): { text: string; fields: TypeTree[] } {
  if (!Children || Kind === "struct") return { text: Kind, fields: Children ?? [] };
  const parts = Children.map(outline);
  return {
    text: `${Kind}<${parts.map(({ text }) => text).join(", ")}>`,
    fields: parts.flatMap(({ fields }) => fields),
  };
}

interface FieldRowsProps {
  column: Column;
  tree: TypeTree | undefined;
  position?: number;
  depth: number;
  isKey?: boolean;
  filter: string;
}

function FieldRows({ column, tree, position, depth, isKey, filter }: FieldRowsProps): VNode {
  const { text, fields } = tree?.Children ? outline(tree) : { text: column.Type, fields: [] };
  const [chosen, setChosen] = useState<boolean>();
  const isOpen = chosen ?? (depth === 0 && fields.length <= 8);
  const inferred = column.Parameters?.["limno.inferred_type"];
  const name = <Highlighted text={column.Name} wanted={filter} />;
  return (
    <>
      <tr>
        <td class="number muted position">{position}</td>
        <td>
          <div class="field-name" style={{ "--depth": depth }}>
            {fields.length > 0 ? (
              <button type="button" class="disclosure" aria-expanded={isOpen} onClick={() => setChosen(!isOpen)}>
                <ChevronRight />
                <span>{name}</span>
              </button>
            ) : (
              <span>{name}</span>
            )}
            {isKey && (
              <Badge tone="info">
                <KeyRound /> partition key
              </Badge>
            )}
          </div>
        </td>
        <td>
          <code class="type">{text}</code>{" "}
          {fields.length > 0 && <span class="muted">{counted(fields.length, "field")}</span>}
          {inferred && (
            <span class="muted" title="The files hold this type, but their SerDe cannot read it as such.">
              holds {inferred}
            </span>
          )}
        </td>
        <td class="prose">
          <Highlighted text={column.Comment ?? ""} wanted={filter} />
        </td>
      </tr>
      {isOpen &&
        fields.map((field) => (
          <FieldRows
            key={field.Name}
            column={{ Name: field.Name ?? "", Type: field.Kind }}
            tree={field}
            depth={depth + 1}
            filter={filter}
          />
        ))}
    </>
  );
}

export function SchemaView({ table }: { table: Table }): VNode {
  const filter = searchValue("filter");
  const firstKey = table.StorageDescriptor?.Columns?.length ?? 0;
  const matches = allColumns(table)
    .map((column, index) => ({ column, index }))
    .filter(({ column }) => [column.Name, column.Type, column.Comment].some((text) => includesText(text, filter)));
  const [shown, more] = useFirst(matches, 200);
  const types = useTypes(shown.map(({ column }) => column));
  const tools = <Filter label="Filter columns" value={filter} onChange={(text) => setSearch({ filter: text })} />;
  return (
    <Card title="Columns" tools={tools} isFlush>
      {shown.length === 0 ? (
        <Empty icon={Columns3} title={filter ? "No column matches" : "This table has no columns"} />
      ) : (
        <div class="scrolls">
          <table aria-label="Columns">
            <thead>
              <tr>
                <th class="number position">#</th>
                <th>Name</th>
                <th>Type</th>
                <th>Comment</th>
              </tr>
            </thead>
            <tbody>
              {shown.map(({ column, index }) => (
                <FieldRows
                  key={index}
                  column={column}
                  tree={types.get(column.Type ?? "")?.Tree}
                  position={index + 1}
                  depth={0}
                  isKey={index >= firstKey}
                  filter={filter}
                />
              ))}
            </tbody>
          </table>
        </div>
      )}
      {more}
    </Card>
  );
}
