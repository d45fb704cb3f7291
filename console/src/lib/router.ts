import { useEffect, useState } from "preact/hooks";

type Search = Record<string, string | undefined>;

export function withSearch(path: string, search: Search): string {
  const given = Object.entries(search).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** Any name is one segment. Browsers resolve "." and ".." even when escaped, so those get a tilde. */
export function pathOf(...names: string[]): string {
  return `/${names.map((name) => encodeURIComponent(name).replace(/^[.~]/, "~$&")).join("/")}`;
}

export function currentSegments(): string[] {
  try {
    const segments = location.pathname.split("/").filter(Boolean);
    return segments.map((segment) => decodeURIComponent(segment.replace(/^~/, "")));
  } catch {
    return [location.pathname];
  }
}

export function searchValue(name: string): string {
  return new URLSearchParams(location.search).get(name) ?? "";
}

export function navigate(url: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Keeps a page's state in its URL, without adding to the history. */
export function setSearch(changes: Search): void {
  const search = { ...Object.fromEntries(new URLSearchParams(location.search)), ...changes };
  navigate(withSearch(location.pathname, search), { replace: true });
}

let hasUnsavedWork = false;

/** While `isUnsaved`, leaving the page needs a confirmation. */
export function useLeaveGuard(isUnsaved: boolean): void {
  useEffect(() => {
    if (!isUnsaved) return;
    const ask = (event: Event): void => event.preventDefault();
    hasUnsavedWork = true;
    addEventListener("beforeunload", ask);
    return () => {
      hasUnsavedWork = false;
      removeEventListener("beforeunload", ask);
    };
  }, [isUnsaved]);
}

export function mayLeave(): boolean {
  hasUnsavedWork &&= !confirm("Leave this page? What you have typed is not saved.");
  return !hasUnsavedWork;
}

function followLink(event: MouseEvent): void {
  const link = (event.target as Element).closest("a");
  const isPlain = event.button === 0 && !event.ctrlKey && !event.metaKey && !event.shiftKey && !event.altKey;
  if (!isPlain || event.defaultPrevented || !link?.getAttribute("href")?.startsWith("/")) return;
  event.preventDefault();
  if (link.href === location.href) return;
  if ("discards" in link.dataset || mayLeave()) navigate(link.href);
}

/** Renders the caller anew whenever the URL changes, and follows links without loading the document again. */
export function useRouter(): void {
  const [, setUrl] = useState(location.href);
  useEffect(() => {
    const update = (): void => setUrl(location.href);
    addEventListener("popstate", update);
    addEventListener("click", followLink);
    update();
    return () => {
      removeEventListener("popstate", update);
      removeEventListener("click", followLink);
    };
  }, []);
}
