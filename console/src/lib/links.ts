import type { TableName } from "./model.ts";
import { pathOf, withSearch } from "./router.ts";

export interface MapPlace {
  crawler?: string;
  database?: string;
  path?: string;
}

export const links = {
  database: (name: string, ...view: string[]): string => pathOf("databases", name, ...view),
  table: (table: TableName, ...view: string[]): string => pathOf("tables", table.DatabaseName, table.Name, ...view),
  crawler: (name: string, ...view: string[]): string => pathOf("crawlers", name, ...view),
  classifier: (name: string): string => pathOf("classifiers", name),
  connection: (name: string): string => pathOf("connections", name),
  create: (what: string, database?: string): string => withSearch(pathOf("new", what), { database }),
  map: (place: MapPlace): string => withSearch("/map", { ...place }),
};
