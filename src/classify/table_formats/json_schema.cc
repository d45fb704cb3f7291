#include "classify/table_formats/json_schema.h"

#include "classify/self_describing/schema_walk.h"
#include "classify/table_formats/metadata_files.h"
#include "schema/type_text.h"

namespace limno::classify {
namespace {

// Names, or their beginnings, that are not Hive's.
constexpr std::pair<std::string_view, schema::TypeKind> kOtherNames[] = {
    {"byte", schema::TypeKind::kTinyint},     {"short", schema::TypeKind::kSmallint},
    {"long", schema::TypeKind::kBigint},      {"timestamp", schema::TypeKind::kTimestamp},
    {"fixed", schema::TypeKind::kBinary},     {"geometry", schema::TypeKind::kBinary},
    {"geography", schema::TypeKind::kBinary},
};

schema::Type Primitive(std::string_view name) {
  for (const auto& [start, kind] : kOtherNames) {
    if (name.starts_with(start)) return kind;
  }
  const Result<schema::Type> type = schema::ParseType(name);
  return type && !type->is_nested() && type->kind() != schema::TypeKind::kNull ? *type : schema::TypeKind::kString;
}

Result<schema::Type> Convert(const Json& type, int depth, SchemaWalk& walk);

Result<schema::Schema> Fields(const Json& type, int depth, SchemaWalk& walk) {
  if (!type["fields"].is_array()) return BadMetadata("a schema or struct has no list of fields");
  schema::Schema fields;
  for (const Json& source : type["fields"].items()) {
    if (!source["name"].is_string()) return BadMetadata("a field has no name");
    schema::Field& field = fields.emplace_back(source["name"].text());
    if (depth == 1) {
      walk.StartColumn(field.name);
      field.comment = (source["doc"] ? source["doc"] : source["metadata"]["comment"]).text();
    }
    field.type = TRY(Convert(source["type"], depth, walk));
  }
  return fields;
}

Result<schema::Type> Convert(const Json& type, int depth, SchemaWalk& walk) {
  TRY(walk.Visit(depth));
  if (type.is_string()) return Primitive(type.text());
  const auto part = [&](std::string_view iceberg, std::string_view delta) {
    return Convert(type[type[iceberg] ? iceberg : delta], depth + 1, walk);
  };
  const std::string& kind = type["type"].text();
  if (kind == "struct") return walk.Struct(TRY(Fields(type, depth + 1, walk)));
  if (kind == "list" || kind == "array") return part("element", "elementType").transform(schema::Type::Array);
  if (kind == "udt") return Convert(type["sqlType"], depth, walk);
  if (kind != "map") return BadMetadata("a field has no known type");
  schema::Type key = TRY(part("key", "keyType"));
  schema::Type value = TRY(part("value", "valueType"));
  return schema::Type::Map(std::move(key), std::move(value));
}

}  // namespace

Result<schema::Schema> ConvertJsonSchema(const Json& schema) {
  SchemaWalk walk;
  return Fields(schema, 1, walk);
}

}  // namespace limno::classify
