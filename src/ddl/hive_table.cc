#include "ddl/hive_table.h"

#include <algorithm>

#include "base/text.h"
#include "classify/hive_classes.h"
#include "schema/conversion.h"
#include "schema/merge.h"
#include "schema/type_text.h"

namespace limno::ddl {
namespace {

bool SteersReading(std::string_view parameter) {
  constexpr std::string_view kPrefixes[] = {"skip.",           "serialization.",   "mapping.",         "avro.",
                                            "input.regex",     "timestamp.",       "separatorChar",    "quoteChar",
                                            "escapeChar",      "case.insensitive", "ignore.malformed", "dots.in.keys",
                                            "parquet.column.", "orc.column."};
  return parameter.ends_with(".delim") ||
         std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return parameter.starts_with(prefix); });
}

FileFormat FormatOf(std::string_view serde, std::string_view input_format) {
  using enum FileFormat;
  if (serde == classify::kParquetSerde) return input_format.ends_with("ParquetInputFormat") ? kParquet : kOther;
  if (serde == classify::kOrcSerde) return input_format.ends_with(".OrcInputFormat") ? kOrc : kOther;
  if (serde == classify::kAvroSerde) return input_format.ends_with(".AvroContainerInputFormat") ? kAvro : kOther;
  if (!input_format.ends_with(".TextInputFormat")) return kOther;
  if (serde == classify::kLazySerde) return kDelimited;
  if (serde == classify::kOpenCsvSerde) return kQuotedCsv;
  if (serde == classify::kRegexSerde) return kRegex;
  return serde.ends_with(".JsonSerDe") ? kJson : kOther;
}

bool HoldsAvroType(const Json& schema, std::string_view logical, std::string_view stored) {
  const auto holds = [&](const Json& part) { return HoldsAvroType(part, logical, stored); };
  return (schema["logicalType"] == logical && schema["type"] == stored) || std::ranges::any_of(schema.items(), holds) ||
         std::ranges::any_of(schema.members(), holds, &Json::Member::second);
}

Result<schema::Schema> ColumnsOf(const Json& columns) {
  schema::Schema schema;
  for (const Json& column : columns.items()) {
    const Result<schema::Type> type = schema::ParseType(column["Type"] ? column["Type"].text() : "string");
    if (!type) return Fail(ErrorKind::kUnsupported, "the column {}: {}", column["Name"].text(), type.error().cause);
    schema.push_back({.name = column["Name"].text(), .type = *type, .comment = column["Comment"].text()});
    const Json& inferred = column["Parameters"]["limno.inferred_type"];
    if (inferred) schema.back().inferred = schema::ParseType(inferred.text()).value_or(schema::Type());
  }
  return schema;
}

// The table's columns with the files' own types, or nothing if the table's types will do.
Result<schema::Schema> StoredColumns(const HiveTable& table, const Json& columns) {
  if (columns == table.storage()["Columns"]) return schema::Schema();
  schema::SchemaUnion own;
  own.Add(TRY(ColumnsOf(columns)));
  schema::Schema stored = table.columns;
  for (schema::Field& column : stored) {
    const schema::Field* found = own.Find(column.name);
    if (found != nullptr && !schema::IsReadableAs(found->type, column.type)) column.type = found->type;
  }
  return stored == table.columns ? schema::Schema() : stored;
}

Result<FileLayout> LayoutOf(const HiveTable& table, const Json& storage) {
  FileLayout layout{.serde = storage["SerdeInfo"]["SerializationLibrary"].text(),
                    .input_format = storage["InputFormat"].text(),
                    .output_format = storage["OutputFormat"].text()};
  layout.format = FormatOf(layout.serde, layout.input_format);
  for (const auto& [name, value] : table.definition["Parameters"].members()) {
    if (SteersReading(name)) layout.settings.emplace(name, value.text());
  }
  for (const auto& [name, value] : storage["SerdeInfo"]["Parameters"].members()) {
    if (layout.format == FileFormat::kOther || SteersReading(name)) layout.settings.emplace(name, value.text());
  }
  if (layout.format != FileFormat::kDelimited || layout.settings.contains("field.delim")) {
    layout.settings.erase("serialization.format");
  }
  if (layout.format == FileFormat::kParquet || layout.format == FileFormat::kOrc) {
    layout.stored_columns = TRY(StoredColumns(table, storage["Columns"]));
  }
  return layout;
}

Result<> AddPlace(HiveTable& table, const Json& storage, std::vector<std::string> values) {
  if (storage["Location"].text().empty()) {
    return Fail(ErrorKind::kUnsupported, "{} has no location",
                values.empty() ? "it" : "the partition " + Join(values, "/"));
  }
  if (values.size() != table.keys.size()) {
    return Fail(ErrorKind::kUnsupported, "the partition {} does not have one value for each key", Join(values, "/"));
  }
  FileLayout layout = TRY(LayoutOf(table, storage["SerdeInfo"] ? storage : table.storage()));
  auto group = std::ranges::find(table.groups, layout, &PlaceGroup::layout);
  if (group == table.groups.end()) group = table.groups.insert(group, {.layout = std::move(layout)});
  group->places.push_back({std::move(values), storage["Location"].text()});
  const std::string& compression = storage["Parameters"]["compressionType"].text();
  if (!compression.empty() && compression != "none" && compression != "gzip" && compression != "zstd") {
    table.rare_compression = compression;
  }
  return {};
}

Result<> AddPartitions(glue::Client& catalog, HiveTable& table, std::size_t max_partitions) {
  const Result<> listed = glue::ForEachItem(
      catalog, "GetPartitions", Json::Object{{"DatabaseName", table.database}, {"TableName", table.name}}, "Partitions",
      [&](Json& partition) -> Result<> {
        table.has_more_partitions = max_partitions-- == 0;
        if (table.has_more_partitions) return Fail(ErrorKind::kCancelled, "enough were read");
        return AddPlace(table, partition["StorageDescriptor"], partition["Values"].texts());
      });
  return table.has_more_partitions ? Result<>() : listed;
}

}  // namespace

std::string FileLayout::Setting(std::string_view name, std::string_view otherwise) const {
  const auto found = settings.find(name);
  return std::string(found == settings.end() ? otherwise : found->second);
}

std::string FileLayout::delimiter() const {
  if (format == FileFormat::kQuotedCsv) return Setting("separatorChar", ",");
  // Hive takes a number for the byte of that value.
  const std::string given = Setting("field.delim", Setting("serialization.format", "1"));
  const auto code = ParseNumber<std::int8_t>(given);
  return code ? std::string(1, static_cast<char>(*code)) : given;
}

std::int64_t FileLayout::header_lines() const { return ParseNumber(Setting(classify::kSkipHeaderLines)).value_or(0); }
std::int64_t FileLayout::footer_lines() const { return ParseNumber(Setting(classify::kSkipFooterLines)).value_or(0); }

bool FileLayout::HasAvroType(std::string_view logical, std::string_view stored) const {
  return format == FileFormat::kAvro &&
         HoldsAvroType(Json::Parse(Setting("avro.schema.literal")).value_or(Json()), logical, stored);
}

schema::Schema HiveTable::ColumnsAndKeys() const {
  schema::Schema all = columns;
  all.append_range(keys);
  return all;
}

TableKind KindOfTable(const Json& definition) {
  const Json& parameters = definition["Parameters"];
  const auto is = [&](std::string_view format) {
    return EqualsIgnoringCase(parameters["table_type"].text(), format) ||
           EqualsIgnoringCase(parameters["spark.sql.sources.provider"].text(), format);
  };
  if (definition["TableType"] == "VIRTUAL_VIEW" || definition["ViewDefinition"]) return TableKind::kView;
  if (is("iceberg")) return TableKind::kIceberg;
  if (is("delta")) return TableKind::kDelta;
  const bool is_hudi = is("hudi") || definition["StorageDescriptor"]["InputFormat"].text().contains("Hoodie");
  return is_hudi ? TableKind::kHudi : TableKind::kFiles;
}

bool IsCopy(const Json& definition) { return definition["Parameters"]["limno.source"].is_string(); }

Result<HiveTable> ReadHiveTable(glue::Client& catalog, const Json& definition, const CrawlFacts& crawl,
                                std::size_t max_partitions) {
  HiveTable table{.definition = definition,
                  .database = definition["DatabaseName"].text(),
                  .name = definition["Name"].text(),
                  .location = definition["StorageDescriptor"]["Location"].text(),
                  .kind = KindOfTable(definition),
                  .is_at_files = definition["Parameters"]["limno.located_at_files"].is_string(),
                  .crawl = &crawl};
  if (table.kind != TableKind::kFiles && table.kind != TableKind::kHudi) return table;
  table.columns = TRY(ColumnsOf(table.storage()["Columns"]));
  table.keys = TRY(ColumnsOf(definition["PartitionKeys"]));
  if (table.columns.empty()) return Fail(ErrorKind::kUnsupported, "it has no columns");
  if (table.storage()["SerdeInfo"]["SerializationLibrary"].text().empty()) {
    return Fail(ErrorKind::kUnsupported, "it names no SerDe, so nothing says how SQL reads its rows");
  }
  TRY(table.keys.empty() ? AddPlace(table, table.storage(), {}) : AddPartitions(catalog, table, max_partitions));
  if (table.groups.empty()) table.groups.push_back({.layout = TRY(LayoutOf(table, table.storage()))});
  return table;
}

}  // namespace limno::ddl
