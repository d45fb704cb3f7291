#include "crawl/plan/definitions.h"

#include <set>

#include "base/text.h"
#include "classify/avro/avro_schema.h"
#include "classify/hive_classes.h"
#include "crawl/describe/layouts.h"

namespace limno::crawl {
namespace {

Json ToJson(const Parameters& parameters) { return Json::Object(parameters.begin(), parameters.end()); }

Json ColumnsOf(const schema::Schema& columns, std::span<const Parameters> own_parameters = {}) {
  Json::Array list;
  for (const schema::Field& field : columns) {
    Parameters parameters = list.size() < own_parameters.size() ? own_parameters[list.size()] : Parameters();
    if (field.inferred.kind() != schema::TypeKind::kNull)
      parameters.emplace(kInferredTypeParameter, field.inferred.ToString());
    Json& column = list.emplace_back(Json::Object{{"Name", field.name}, {"Type", field.type.ToString()}});
    if (!field.comment.empty()) column.Set("Comment", Truncate(Printable(field.comment), 255));
    if (!parameters.empty()) column.Set("Parameters", ToJson(parameters));
  }
  return list;
}

Parameters FormatParameters(const classify::Classification& layout) {
  Parameters parameters = layout.storage.table_parameters;
  parameters.emplace("classification", layout.format);
  parameters.emplace("compressionType", objects::CompressionName(layout.compression));
  parameters.emplace("typeOfData", "file");
  for (const std::string_view name : {classify::kSkipHeaderLines, classify::kSkipFooterLines}) {
    const auto lines = layout.storage.serde_parameters.find(name);
    if (lines != layout.storage.serde_parameters.end()) parameters.insert(*lines);
  }
  return parameters;
}

// A table's parameter overrides its partitions' settings, so one that varies must stay out.
Parameters CommonParameters(const InferredTable& table) {
  Parameters common = FormatParameters(*table.layout);
  std::set<const classify::Classification*> seen = {table.layout};
  std::vector<const classify::Classification*> layouts = {table.layout};
  for (const InferredPartition& partition : table.partitions) {
    if (!seen.insert(partition.layout).second) continue;
    layouts.push_back(partition.layout);
    const Parameters own = FormatParameters(*partition.layout);
    std::erase_if(common, [&](const auto& entry) {
      const auto same = own.find(entry.first);
      return entry.first != "classification" && entry.first != "compressionType" &&
             (same == own.end() || *same != entry);
    });
  }
  // The exception is the schema that Avro is read with, which must have the fields of all partitions.
  if (const auto schema = CommonAvroSchema(layouts))
    common.insert_or_assign(std::string(classify::kAvroSchemaLiteral), *schema);
  return common;
}

}  // namespace

void EditParameters(Json& table, const std::function<void(Json& parameters)>& edit) {
  edit(table.At("Parameters"));
  if (Json* storage = table.Find("StorageDescriptor")) edit(storage->At("Parameters"));
}

void SetCounts(Json& parameters, const Totals& totals) {
  if (totals.files == 0) return;
  parameters.Set("objectCount", std::to_string(totals.files));
  parameters.Set("sizeKey", std::to_string(totals.bytes));
  parameters.Set("recordCount", std::to_string(totals.records));
  parameters.Set("averageRecordSize", std::to_string(totals.records == 0 ? 0 : totals.record_bytes / totals.records));
}

bool IsCount(std::string_view parameter) {
  return parameter == "objectCount" || parameter == "sizeKey" || parameter == "recordCount" ||
         parameter == "averageRecordSize";
}

Json StorageOf(const classify::Classification& layout, const InferredTable& table) {
  const classify::Storage& storage = layout.storage;
  Json descriptor;
  if (!storage.input_format.empty()) descriptor.Set("InputFormat", storage.input_format);
  if (!storage.output_format.empty()) descriptor.Set("OutputFormat", storage.output_format);
  descriptor.Set("Compressed", layout.compression != objects::Compression::kNone);
  descriptor.Set("NumberOfBuckets", -1);
  if (!storage.serde.empty()) descriptor.At("SerdeInfo").Set("SerializationLibrary", storage.serde);
  if (!storage.serde.empty() || !storage.serde_parameters.empty()) {
    Parameters settings = storage.serde_parameters;
    if (storage.serde == classify::kJsonSerde) settings.insert_range(table.name_mappings);
    descriptor.At("SerdeInfo").Set("Parameters", ToJson(settings));
  }
  descriptor.Set("BucketColumns", Json::Array{});
  descriptor.Set("SortColumns", Json::Array{});
  descriptor.Set("Parameters", ToJson(FormatParameters(layout)));
  descriptor.Set("StoredAsSubDirectories", false);
  return descriptor;
}

Json TableDefinition(const InferredTable& table, const std::string& name, const ChangePolicy& policy,
                     const Parameters& marks) {
  Parameters texts = CommonParameters(table);
  texts.insert_range(marks);
  texts.emplace(kUpdatedByCrawler, policy.crawler_name);
  texts.emplace("CrawlerSchemaSerializerVersion", "1.0");
  texts.emplace("CrawlerSchemaDeserializerVersion", "1.0");
  if (table.is_at_files) texts.emplace(kAtFilesParameter, "true");
  if (!table.source_name.empty()) texts.emplace(kSourceNameParameter, table.source_name);
  if (!table.shared_folders.empty()) texts.emplace(kSharedFoldersParameter, Join(table.shared_folders, "/"));
  if (policy.create_partition_index && !table.keys.empty() && !table.partitions.empty())
    texts.emplace("partition_filtering.enabled", "true");
  Json parameters = ToJson(texts);
  SetCounts(parameters, table.totals);

  Json descriptor = StorageOf(*table.layout, table);
  descriptor.Set("Columns", ColumnsOf(table.columns, table.is_registered ? table.layout->column_parameters
                                                                         : std::span<const Parameters>()));
  // Trino does not find the partitions of a Hudi table whose location ends in a slash.
  descriptor.Set("Location",
                 table.location.substr(0, table.location.size() - (table.layout->format == "hudi" ? 1 : 0)));
  descriptor.Set("Parameters", parameters);
  if (parameters[classify::kAvroSchemaLiteral])
    descriptor.At("SerdeInfo")
        .At("Parameters")
        .Set(classify::kAvroSchemaLiteral, parameters[classify::kAvroSchemaLiteral]);
  Json definition = Json::Object{{"Name", name}, {"Owner", "owner"}, {"Retention", 0}, {"TableType", "EXTERNAL_TABLE"}};
  definition.Set("StorageDescriptor", std::move(descriptor));
  definition.Set("PartitionKeys", ColumnsOf(table.keys));
  definition.Set("Parameters", std::move(parameters));
  return definition;
}

}  // namespace limno::crawl
