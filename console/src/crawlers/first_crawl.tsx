import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { write } from "../lib/api.ts";
import { links } from "../lib/links.ts";
import type { CrawlerInput } from "../lib/model.ts";
import { TextField } from "../ui/fields.tsx";
import { Form } from "../ui/form.tsx";
import { Card, useTitle } from "../ui/page.tsx";
import { DraftPreview, defaultRole, PreviewButton } from "./crawler_form.tsx";
import { PathField } from "./targets_editor.tsx";

function nameAfter(path: string): string {
  const folder = path.split("/").findLast(Boolean) ?? "";
  return (
    folder
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "_")
      .replace(/^_|_$/g, "") || "lake"
  );
}

/** What an empty catalog shows: one path to fill in, and a crawler is made and run. */
export function FirstCrawl(): VNode {
  useTitle("Welcome");
  const [path, setPath] = useState("");
  const [database, setDatabase] = useState<string>();
  const [previewed, setPreviewed] = useState<CrawlerInput>();
  const Name = database ?? nameAfter(path);
  const crawler = { Name, Role: defaultRole, DatabaseName: Name, Targets: { S3Targets: [{ Path: path }] } };
  const crawl = async (): Promise<void> => {
    await write("CreateCrawler", crawler);
    await write("StartCrawler", { Name });
  };
  return (
    <div class="page welcome" data-width="narrow">
      <header>
        <img src="/assets/icon.svg" alt="" width="56" height="56" />
        <h1>Find the tables in your lake</h1>
        <p class="muted">
          The catalog is empty. Name a folder or bucket, and Limno works out its tables, columns and partitions. Your
          files are only read.
        </p>
      </header>
      <Form
        operation="CreateCrawler"
        request={crawler}
        isCheckable={path !== "" && Name !== ""}
        save={crawl}
        submitLabel="Crawl"
        doneHref={links.crawler(Name)}
        actions={<PreviewButton onClick={() => setPreviewed(crawler)} />}
      >
        <Card>
          <PathField value={path} onChange={setPath} />
          <TextField
            label="Database"
            hint="The tables go here, and the crawler gets the same name."
            value={Name}
            onChange={setDatabase}
            required
          />
        </Card>
        {previewed && <DraftPreview previewed={previewed} current={crawler} />}
      </Form>
      <p class="hint">
        Or set up <a href={links.create("crawler")}>a crawler with all its settings</a>, or{" "}
        <a href={links.create("database")}>create a database</a> by hand.
      </p>
    </div>
  );
}
