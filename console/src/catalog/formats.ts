import type { Storage } from "../lib/model.ts";

interface Format {
  label: string;
  classification: string;
  storage: Storage;
}

function format(
  label: string,
  classification: string,
  [InputFormat, OutputFormat]: string[],
  serde: string,
  Parameters = {},
): Format {
  return {
    label,
    classification,
    storage: { InputFormat, OutputFormat, SerdeInfo: { SerializationLibrary: serde, Parameters } },
  };
}

const io = "org.apache.hadoop.hive.ql.io";
const serde2 = "org.apache.hadoop.hive.serde2";
const text = ["org.apache.hadoop.mapred.TextInputFormat", `${io}.HiveIgnoreKeyTextOutputFormat`];
const pair = (stem: string): string[] => [`${io}.${stem}InputFormat`, `${io}.${stem}OutputFormat`];

export const parquet = format(
  "Parquet",
  "parquet",
  pair("parquet.MapredParquet"),
  `${io}.parquet.serde.ParquetHiveSerDe`,
);

/** The Hive classes that the table form fills in for a format. */
export const formats = [
  parquet,
  format("ORC", "orc", pair("orc.Orc"), `${io}.orc.OrcSerde`),
  format("Avro", "avro", pair("avro.AvroContainer"), `${serde2}.avro.AvroSerDe`),
  format("JSON lines", "json", text, "org.openx.data.jsonserde.JsonSerDe"),
  format("Delimited text", "csv", text, `${serde2}.lazy.LazySimpleSerDe`, { "field.delim": "," }),
  format("Delimited text with quotes", "csv", text, `${serde2}.OpenCSVSerde`, { separatorChar: ",", quoteChar: '"' }),
];
