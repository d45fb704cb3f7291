import { useEffect, useMemo, useState } from "preact/hooks";
import { read } from "../lib/api.ts";
import { counted, formatBytes } from "../lib/format.ts";
import type { Lake, MapEntry, MapFolder } from "../lib/model.ts";

/** A crawl reads only the metadata of an Iceberg, Delta or Hudi table, and so knows no size of it. */
export function isUnlisted(entry: MapEntry): boolean {
  return entry.role === "not entered" || (entry.files === 0 && entry.table_count > 0);
}

/** Whether it has entries of its own on the map. */
export function isFolder(entry: MapEntry): boolean {
  return entry.url.endsWith("/") && (entry.role === "folder" || !isUnlisted(entry));
}

export function amountOf(entry: MapEntry): string {
  if (isUnlisted(entry)) return "its files are not listed";
  return `${isFolder(entry) ? `${counted(entry.files, "file")}, ` : ""}${formatBytes(entry.bytes)}`;
}

export function parentOf(url: string): string {
  return url.replace(/[^/]*\/?$/, "");
}

/** The URLs from the root down to `url`, both included. */
export function descent(root: string, url: string): string[] {
  return url.length > root.length && url.startsWith(root) ? [...descent(root, parentOf(url)), url] : [root];
}

/** Gives each table of a lake the next colour, as it is first seen. */
function newPalette(): (table: string) => string {
  const colors = new Map<string, string>();
  return (table) => {
    const color = colors.get(table) ?? `var(--table-${colors.size % 10})`;
    colors.set(table, color);
    return color;
  };
}

/** The folders of one lake, read a page at a time as they are opened. */
export class Folders {
  readonly colorOf = newPalette();
  error: Error | undefined;
  readonly #lake: Lake;
  readonly #onChange: () => void;
  readonly #loaded = new Map<string, MapFolder>();
  readonly #asked = new Map<string, Promise<void>>();

  constructor(lake: Lake, root: MapFolder, onChange: () => void) {
    this.#lake = lake;
    this.#onChange = onChange;
    this.#loaded.set(root.url, root);
    for (const { name } of root.tables) this.colorOf(name);
  }

  get(url: string): MapFolder | undefined {
    return this.#loaded.get(url);
  }

  /** Engines write a folder's URL with or without its slash. */
  find(url: string): MapEntry | undefined {
    const siblings = this.get(parentOf(url))?.entries;
    return siblings?.find((it) => it.url === url) ?? siblings?.find((it) => it.url === `${url}/`) ?? this.get(url);
  }

  async open(url: string): Promise<void> {
    if (!this.#loaded.has(url)) await this.#load(url, {});
  }

  async readMore(url: string): Promise<void> {
    await this.#load(url, { After: this.get(url)?.next });
  }

  /** Lets what has failed be asked for again. Until then it is not, since each answer renders the map anew. */
  retry(): void {
    this.error = undefined;
    this.#asked.clear();
    this.#onChange();
  }

  /** Loads the way to `url`, even where that lies on a later page of its folder. */
  async reveal(root: string, url: string): Promise<void> {
    for (const step of descent(root, url).slice(1)) {
      const parent = parentOf(step);
      await this.open(parent);
      const Name = step.slice(parent.length);
      if (!this.find(step) && this.get(parent)?.next) await this.#load(parent, { Name });
      const entry = this.find(step);
      if (!entry || !isFolder(entry)) return;
      await this.open(entry.url);
    }
  }

  #load(url: string, page: { After?: string; Name?: string }): Promise<void> {
    const key = JSON.stringify([url, page]);
    const merge = ({ Folder: folder }: { Folder: MapFolder }): void => {
      const known = this.get(url);
      const fresh = new Set(folder.entries.map((entry) => entry.url));
      const entries = [...(known?.entries.filter((entry) => !fresh.has(entry.url)) ?? []), ...folder.entries];
      this.#loaded.set(url, { ...folder, entries, next: page.Name ? known?.next : folder.next });
    };
    const fail = (error: Error): void => {
      this.error = error;
    };
    const asked =
      this.#asked.get(key) ??
      read("Limno.GetLakeFolder", { ...this.#lake, Path: url, ...page })
        .then(merge, fail)
        .then(this.#onChange);
    this.#asked.set(key, asked);
    return asked;
  }
}

/** The lake's folders, with the way to `selected` loaded. Another `root` is another crawl, and starts afresh. */
export function useFolders(lake: Lake, root: MapFolder, selected: string): { folders: Folders; isRevealed: boolean } {
  const [, setChanges] = useState(0);
  const [revealed, setRevealed] = useState<[Folders, string]>();
  const folders = useMemo(() => new Folders(lake, root, () => setChanges((count) => count + 1)), [root]);
  useEffect(() => {
    let isWanted = true;
    folders.reveal(root.url, selected).then(() => isWanted && setRevealed([folders, selected]));
    return () => {
      isWanted = false;
    };
  }, [folders, selected, folders.error]);
  return { folders, isRevealed: revealed?.[0] === folders && revealed[1] === selected };
}
