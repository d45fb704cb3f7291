#include <algorithm>
#include <limits>
#include <set>

#include "base/clock.h"
#include "base/digest.h"
#include "base/text.h"
#include "classify/table_formats/iceberg_new_schema.h"
#include "classify/table_formats/metadata_files.h"
#include "classify/table_formats/table_formats.h"

namespace limno::classify {
namespace {

using enum ErrorKind;

constexpr std::int64_t kFirstPartitionId = 1000;

bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::contains(choices, text);
}

// Whether the transform is `name[N]`.
bool HasWidth(std::string_view transform, std::string_view name) {
  if (!transform.starts_with(name)) return false;
  const std::string_view width = transform.substr(name.size());
  return width.starts_with('[') && width.ends_with(']') && ParseNumber<int>(width.substr(1, width.size() - 2)) > 0;
}

bool Applies(std::string_view transform, std::string_view type) {
  const bool is_timestamp = type.starts_with("timestamp");
  if (transform == "void") return true;
  if (IsOneOf(type, {"variant", "geometry", "geography"})) return false;
  if (IsOneOf(transform, {"year", "month", "day"})) return is_timestamp || type == "date";
  if (transform == "hour") return is_timestamp;
  if (HasWidth(transform, "bucket")) return !IsOneOf(type, {"boolean", "float", "double", "unknown"});
  if (HasWidth(transform, "truncate")) return IsOneOf(type, {"int", "long", "decimal", "string", "binary"});
  return transform == "identity";
}

// What partition fields and sort fields have in common.
Result<Json> TransformedSource(const Json& field, const NewIcebergSchema& schema) {
  const auto source = schema.sources.find(field["SourceId"].integer(-1));
  if (source == schema.sources.end()) {
    return Fail(kInvalidInput, "SourceId {} is not a primitive field outside lists and maps",
                field["SourceId"].integer());
  }
  const std::string transform = ToLower(field["Transform"].text());
  if (!Applies(transform, source->second.type)) {
    return Fail(kInvalidInput, "the transform \"{}\" does not apply to the {} field {}", Printable(transform),
                source->second.type, Printable(source->second.path))
        .Fix("use identity, bucket[N], truncate[N], year, month, day, hour or void, as the type allows");
  }
  return Json::Object{{"source-id", source->first}, {"transform", transform}};
}

// A partition field may have a column's name only if it is that column.
Result<> CheckPartitionName(const Json& field, const std::map<std::string_view, std::int64_t>& column_ids) {
  const std::string& name = field["name"].text();
  if (name.empty()) return Fail(kInvalidInput, "a partition field has no name");
  const auto column = column_ids.find(name);
  if (column == column_ids.end()) return {};
  if (column->second == field["source-id"].integer() && IsOneOf(field["transform"].text(), {"identity", "void"}))
    return {};
  return Fail(kInvalidInput, "the partition field {} has the name of a column", Printable(name))
      .Fix("name it after the column and the transform, such as placed_day");
}

Result<Json> PartitionFields(const Json& spec, const NewIcebergSchema& schema) {
  std::map<std::string_view, std::int64_t> column_ids;
  for (const Json& column : schema.json["fields"].items()) column_ids[column["name"].text()] = column["id"].integer();
  std::set<std::string_view> names;
  std::set<std::int64_t> ids;
  Json fields = Json::Array();
  for (const Json& given : spec["Fields"].items()) {
    Json field = TRY(TransformedSource(given, schema));
    // Clients send 0 for an id that was left out.
    std::int64_t id = given["FieldId"].integer();
    if (id <= 0) id = std::max(kFirstPartitionId, ids.empty() ? 0 : *ids.rbegin() + 1);
    if (id > std::numeric_limits<std::int32_t>::max()) return Fail(kInvalidInput, "FieldId {} is too large", id);
    field.Set("field-id", id);
    field.Set("name", given["Name"]);
    TRY(CheckPartitionName(field, column_ids));
    if (!ids.insert(id).second || !names.insert(given["Name"].text()).second) {
      return Fail(kInvalidInput, "two partition fields have the same Name or FieldId");
    }
    fields.Append(std::move(field));
  }
  return fields;
}

Result<Json> SortOrder(const Json& order, const NewIcebergSchema& schema) {
  Json fields = Json::Array();
  for (const Json& given : order["Fields"].items()) {
    if (!IsOneOf(given["Direction"].text(), {"asc", "desc"}) ||
        !IsOneOf(given["NullOrder"].text(), {"nulls-first", "nulls-last"})) {
      return Fail(kInvalidInput,
                  "a sort field needs a Direction (asc, desc) and a NullOrder (nulls-first, nulls-last)");
    }
    Json field = TRY(TransformedSource(given, schema));
    field.Set("direction", given["Direction"]);
    field.Set("null-order", given["NullOrder"]);
    fields.Append(std::move(field));
  }
  const int id = fields.items().empty() ? 0 : 1;  // 0 is reserved for no order.
  return Json::Object{{"order-id", id}, {"fields", std::move(fields)}};
}

Result<int> FormatVersion(const Json& iceberg_input, const Json& properties) {
  std::string_view text = iceberg_input["Version"].text();
  if (text.empty()) text = properties["format-version"].text();
  if (text.empty()) return 2;
  if (IsOneOf(text, {"1", "2", "3"})) return *ParseNumber<int>(text);
  return Fail(kInvalidInput, "the Iceberg Version must be 1, 2 or 3");
}

// Without those that belong to the catalog or to the metadata's own members.
Json TableProperties(const Json& given) {
  Json::Object properties;
  for (const auto& [name, value] : given.members()) {
    if (!IsOneOf(name,
                 {"format-version", "table_type", "metadata_location", "previous_metadata_location", "EXTERNAL"})) {
      properties.emplace_back(name, value.text());
    }
  }
  return properties;
}

}  // namespace

Result<Json> NewIcebergMetadata(const Json& table_input, const Json& iceberg_input) {
  if (iceberg_input["MetadataOperation"].text() != "CREATE")
    return Fail(kInvalidInput, "MetadataOperation must be CREATE");
  if (!table_input["PartitionKeys"].items().empty()) {
    return Fail(kInvalidInput, "an Iceberg table cannot have PartitionKeys")
        .Fix("list them as columns, and partition through CreateIcebergTableInput.PartitionSpec");
  }
  const Json& input = iceberg_input["CreateIcebergTableInput"];
  const Json& descriptor = table_input["StorageDescriptor"];
  const std::string location = WithoutTrailingSlash((input ? input : descriptor)["Location"].text());
  if (location.empty())
    return Fail(kInvalidInput, "Location information cannot be null while creating an iceberg table");
  const Json& properties = input ? input["Properties"] : table_input["Parameters"];
  const int version = TRY(FormatVersion(iceberg_input, properties));
  const NewIcebergSchema schema = TRY(input ? IcebergSchemaOfInput(input["Schema"], version)
                                            : IcebergSchemaOfColumns(descriptor["Columns"], version));
  const Json partition_fields = TRY(PartitionFields(input["PartitionSpec"], schema));
  std::int64_t last_partition_id = kFirstPartitionId - 1;
  for (const Json& field : partition_fields.items()) {
    last_partition_id = std::max(last_partition_id, field["field-id"].integer());
  }
  const Json order = TRY(SortOrder(input["WriteOrder"], schema));

  Json metadata = Json::Object{
      {"format-version", version},
      {"table-uuid", RandomUuid()},
      {"location", location},
      {"last-updated-ms", Now()},
      {"last-column-id", schema.last_id},
      {"current-schema-id", 0},
      {"default-spec-id", 0},
      {"last-partition-id", last_partition_id},
      {"default-sort-order-id", order["order-id"]},
      {"properties", TableProperties(properties)},
      {"refs", Json::Object()},
      {"snapshots", Json::Array()},
      {"snapshot-log", Json::Array()},
      {"metadata-log", Json::Array()},
  };
  metadata.At("schemas").Append(schema.json);
  metadata.At("partition-specs").Append(Json::Object{{"spec-id", 0}, {"fields", partition_fields}});
  metadata.At("sort-orders").Append(order);
  if (version == 1) {
    metadata.Set("schema", schema.json);
    metadata.Set("partition-spec", partition_fields);
  }
  if (version >= 2) metadata.Set("last-sequence-number", 0);
  if (version <= 2) metadata.Set("current-snapshot-id", -1);  // Older Java readers insist on it.
  if (version >= 3) metadata.Set("next-row-id", 0);
  return metadata;
}

std::string FirstIcebergMetadataUrl(const Json& metadata) {
  return fmt::format("{}/metadata/00000-{}.metadata.json", metadata["location"].text(), metadata["table-uuid"].text());
}

}  // namespace limno::classify
