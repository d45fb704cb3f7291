import type { VNode } from "preact";
import type { CrawlerInput } from "../lib/model.ts";
import { CheckField, SelectField, TextField } from "../ui/fields.tsx";
import type { Change } from "../ui/form.tsx";
import { Card } from "../ui/page.tsx";

export const updateBehaviors: Record<string, string> = {
  UPDATE_IN_DATABASE: "Update the table",
  LOG: "Only log it",
};
export const deleteBehaviors: Record<string, string> = {
  DEPRECATE_IN_DATABASE: "Mark the table as deprecated",
  DELETE_FROM_DATABASE: "Delete the table or partition",
  LOG: "Only log it",
};
export const recrawlBehaviors: Record<string, string> = {
  CRAWL_EVERYTHING: "Everything that changed",
  CRAWL_NEW_FOLDERS_ONLY: "New folders only",
};

/** The JSON in a crawler's Configuration. */
interface Configuration {
  Grouping?: { TableGroupingPolicy?: string; TableLevelConfiguration?: number };
  CrawlerOutput?: {
    Tables?: { AddOrUpdateBehavior?: string; TableThreshold?: number };
    Partitions?: { AddOrUpdateBehavior?: string };
  };
  CreatePartitionIndex?: boolean;
  Limno?: { Rules?: string; FullScan?: boolean };
}

/** Leaves out objects that have become empty, so that a setting turned on and off again leaves no trace. */
function serialize(configuration: Configuration): string {
  const pruned = JSON.parse(JSON.stringify(configuration), (name, value) =>
    name && typeof value === "object" && Object.keys(value ?? {}).length === 0 ? undefined : value,
  );
  return JSON.stringify({ Version: 1, ...pruned });
}

function wholeNumber(text: string): number | undefined {
  return Number(text.replace(/\D/g, "")) || undefined;
}

export function PolicyCards({ crawler, change }: { crawler: CrawlerInput; change: Change<CrawlerInput> }): VNode {
  const configuration: Configuration = JSON.parse(crawler.Configuration || "{}");
  const { Grouping: grouping, CrawlerOutput: output, Limno: own } = configuration;
  const configure: Change<Configuration> = (changes) =>
    change({ Configuration: serialize({ ...configuration, ...changes }) });
  const configureTables = (changes: object): void =>
    configure({ CrawlerOutput: { ...output, Tables: { ...output?.Tables, ...changes } } });
  const policy = crawler.SchemaChangePolicy;
  const deleteDefault = crawler.Targets.CatalogTargets?.length ? "LOG" : "DEPRECATE_IN_DATABASE";
  return (
    <>
      <Card title="Grouping">
        <div class="columns">
          <SelectField
            label="Rules"
            value={own?.Rules ?? "auto"}
            options={{ auto: "Limno's: as few tables as the data allows", glue: "AWS Glue's documented rules" }}
            onChange={(rules) => configure({ Limno: { ...own, Rules: rules === "auto" ? undefined : rules } })}
          />
          <TextField
            label="Table level"
            placeholder="Found from the data"
            hint="The depth of the folders that are tables. A bucket is level 1."
            value={grouping?.TableLevelConfiguration?.toString()}
            onChange={(text) => configure({ Grouping: { ...grouping, TableLevelConfiguration: wholeNumber(text) } })}
          />
        </div>
        <CheckField
          label="Combine compatible schemas into one table"
          value={grouping?.TableGroupingPolicy !== undefined}
          onChange={(isOn) =>
            configure({ Grouping: { ...grouping, TableGroupingPolicy: isOn ? "CombineCompatibleSchemas" : undefined } })
          }
        />
        <CheckField
          label="Read every file to its end"
          hint="Slower than a sample, but no late value can surprise a column's type."
          value={own?.FullScan}
          onChange={(isOn) => configure({ Limno: { ...own, FullScan: isOn || undefined } })}
        />
      </Card>
      <Card title="Changes">
        <div class="columns">
          <SelectField
            label="When a schema changes"
            value={policy?.UpdateBehavior ?? "UPDATE_IN_DATABASE"}
            options={updateBehaviors}
            onChange={(UpdateBehavior) => change({ SchemaChangePolicy: { ...policy, UpdateBehavior } })}
          />
          <SelectField
            label="When data is gone"
            value={policy?.DeleteBehavior ?? deleteDefault}
            options={deleteBehaviors}
            onChange={(DeleteBehavior) => change({ SchemaChangePolicy: { ...policy, DeleteBehavior } })}
          />
        </div>
        <div class="columns">
          <SelectField
            label="Later runs look at"
            value={crawler.RecrawlPolicy?.RecrawlBehavior ?? "CRAWL_EVERYTHING"}
            options={recrawlBehaviors}
            onChange={(RecrawlBehavior) => change({ RecrawlPolicy: { RecrawlBehavior } })}
          />
          <TextField
            label="Most tables to accept"
            placeholder="No limit"
            hint="A run that finds more fails, and writes nothing."
            value={output?.Tables?.TableThreshold?.toString()}
            onChange={(text) => configureTables({ TableThreshold: wholeNumber(text) })}
          />
        </div>
        <CheckField
          label="Only add new columns"
          value={output?.Tables?.AddOrUpdateBehavior !== undefined}
          onChange={(isOn) => configureTables({ AddOrUpdateBehavior: isOn ? "MergeNewColumns" : undefined })}
        />
        <CheckField
          label="Partitions take their table's definition"
          value={output?.Partitions?.AddOrUpdateBehavior !== undefined}
          onChange={(isOn) =>
            configure({
              CrawlerOutput: { ...output, Partitions: isOn ? { AddOrUpdateBehavior: "InheritFromTable" } : {} },
            })
          }
        />
        <CheckField
          label="Create a partition index for each table"
          value={configuration.CreatePartitionIndex ?? true}
          onChange={(isOn) => configure({ CreatePartitionIndex: isOn ? undefined : false })}
        />
      </Card>
    </>
  );
}
