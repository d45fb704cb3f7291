import type { Target, TargetKind, Targets } from "../lib/model.ts";

export const targetKinds: Record<TargetKind, string> = {
  S3Targets: "Folder or bucket",
  IcebergTargets: "Iceberg tables",
  DeltaTargets: "Delta Lake tables",
  HudiTargets: "Hudi tables",
  JdbcTargets: "Database (JDBC)",
  CatalogTargets: "Tables in the catalog",
};

export interface ListedTarget {
  kind: TargetKind;
  target: Target;
}

const kinds = Object.keys(targetKinds) as TargetKind[];

export function listTargets(targets: Targets): ListedTarget[] {
  return kinds.flatMap((kind) => (targets[kind] ?? []).map((target) => ({ kind, target })));
}

export function groupTargets(listed: ListedTarget[]): Targets {
  return Object.fromEntries(
    kinds.map((kind) => [kind, listed.filter((it) => it.kind === kind).map((it) => it.target)]),
  );
}

/** The paths or tables that a target names. */
export function placesOf({ target }: ListedTarget): string[] {
  const tables = target.Tables?.map((table) => `${target.DatabaseName}.${table}`);
  return (tables ?? target.Paths ?? target.DeltaTables ?? [target.Path ?? ""]).filter(Boolean);
}
