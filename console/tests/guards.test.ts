import assert from "node:assert/strict";
import { test } from "node:test";
import { button, crawl, field, glue, heading, lake, link, page, row, see, signIn, writeFiles } from "./rig.ts";

const markup = "<img src=x onerror=alert(1)>";
const folder = `<b>x 100% #1 [a]*?`;
const manyFiles = Array.from({ length: 450 }, (_, number) => [`many/part-${1000 + number}.json`, '{"a": 1}\n']);
writeFiles({
  "mixed/a.csv": "id,city\n1,Oslo\n",
  "mixed/b.json": '{"z": true}\n',
  [`${folder}/it's=a b/a.json`]: '{"a": 1}\n',
  ...Object.fromEntries(manyFiles),
});

test("a wrong key is refused", async () => {
  await page.goto("/crawlers");
  await field("Access key id").fill("nobody");
  await field("Secret access key").fill("nothing");
  await button("Sign in").click();
  await see("This server has no key with that id and secret.");
});

test("an empty catalog leads to a first crawl in two clicks", async () => {
  await signIn();
  await button(`${lake}/`).click();
  await crawl("lake", button("Crawl"));
  await see(row("Crawled tables", "many"));
});

test("a path stays text on the map, and is excluded as it is", async () => {
  await link("Show on map").click();
  await page.getByRole("treeitem", { name: folder }).click();
  await see(heading(`${folder}/`));
  await page.reload();
  await see("The root of the table");
  await button("Exclude from crawls").click();
  await see(button("Include again"));
  await page.goto("/crawlers/lake/preview");
  await see("would deprecate");
  await page.goto("/crawlers/lake/log");
  await see("Finished writing to Catalog");
});

test("a link to the map finds a file beyond its folder's first page", async () => {
  await page.goto(`/map?${new URLSearchParams({ path: `file://${lake}/many/part-1449.json` })}`);
  await see(page.getByRole("treeitem", { name: "part-1449.json", selected: true }));
  await page.getByRole("treeitem", { name: "Show more" }).click();
  await see(page.getByRole("treeitem", { name: "part-1399.json" }));
});

test("a file that is a table of its own is no folder on the map", async () => {
  await page.getByRole("treeitem", { name: "mixed/" }).click();
  await page.getByRole("treeitem", { name: "b.json" }).click();
  await see("Read through the table b");
  assert.equal(await page.getByRole("treeitem", { selected: true }).getAttribute("aria-expanded"), null);
});

for (const name of [markup, "..", "~.", "a/b?c#d%2f", "__proto__", "edit", "données (x+y)*"]) {
  test(`the name ${name} stays text, and has a URL`, async () => {
    const columns = [{ Name: name, Type: "string", Comment: markup }];
    const StorageDescriptor = { Columns: columns, Location: "javascript:alert(1)" };
    const TableInput = { Name: name, Description: markup, StorageDescriptor, Parameters: { [name]: markup } };
    await glue("CreateDatabase", { DatabaseInput: { Name: name, Description: markup } });
    await glue("CreateTable", { DatabaseName: name, TableInput });
    await page.goto("/");
    await link(name).click();
    await field("Filter by name").fill(name);
    await page.getByRole("table", { name: "Tables" }).getByRole("link", { name }).click();
    await page.reload();
    await see(heading(name));
    await see(row("Columns", markup));
    await link("Edit").click();
    await button("Save").click();
    await link("Properties").click();
    await see(page.getByRole("term").getByText(name, { exact: true }));
    assert.equal(await page.locator("main img, [href^=javascript]").count(), 0);
  });
}

test("a read-only key is offered no change, and can make none", async () => {
  await signIn("READ_ONLY_KEY");
  await see("read-only");
  const changes = /^(New|Edit|Delete|Run|Crawl again|Exclude|Include|Add|Save|Create)/;
  const pages = {
    "/databases/lake": link("many"),
    "/tables/lake/many": heading("many"),
    "/tables/lake/many/edit": page.getByText("Your key is read-only."),
    "/crawlers": link("lake"),
    "/crawlers/lake/preview": row("Crawled tables", "many"),
    [`/map?path=${encodeURIComponent(`file://${lake}/many/`)}`]: link("lake.many"),
  };
  for (const [url, landmark] of Object.entries(pages)) {
    await page.goto(url);
    await see(landmark);
    assert.deepEqual(
      await page.locator("main :is(a, button:enabled)").filter({ hasText: changes }).allTextContents(),
      [],
      url,
    );
  }
  assert.equal((await glue("DeleteDatabase", { Name: "lake" })).__type, "AccessDeniedException");
});

test("signing out ends the session", async () => {
  await page.getByRole("button", { name: "Sign out" }).click();
  await see(heading("Sign in to Limno"));
  assert.equal((await glue("GetDatabases")).__type, "MissingAuthenticationTokenException");
});
