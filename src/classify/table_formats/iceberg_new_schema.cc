#include "classify/table_formats/iceberg_new_schema.h"

#include <algorithm>
#include <limits>
#include <set>

#include "base/text.h"
#include "classify/self_describing/schema_walk.h"
#include "schema/type_text.h"

namespace limno::classify {
namespace {

using enum ErrorKind;

constexpr std::string_view kPlainTypes[] = {"boolean", "int",       "long",        "float",  "double", "date",
                                            "time",    "timestamp", "timestamptz", "string", "uuid",   "binary"};
constexpr std::string_view kVersion3Types[] = {"timestamp_ns", "timestamptz_ns", "unknown",
                                               "variant",      "geometry",       "geography"};

std::string_view BareName(std::string_view type) { return type.substr(0, type.find_first_of("([")); }

// Iceberg's spelling of a scalar that is given in Iceberg's or in Hive's.
Result<std::string> Scalar(std::string_view given, int format_version) {
  std::string name = ToLower(Trim(given));
  if (std::ranges::contains(kPlainTypes, name)) return name;
  if (name.starts_with("fixed[") && name.ends_with(']') && ParseNumber<int>(name.substr(6, name.size() - 7)) > 0) {
    return name;
  }
  if (std::ranges::contains(kVersion3Types, BareName(name))) {
    if (format_version < 3) return Fail(kInvalidInput, "the type {} needs Iceberg format version 3", BareName(name));
    return std::string(BareName(name)).append(Trim(given).substr(BareName(name).size()));
  }
  const schema::Type type = schema::ParseType(name).value_or(schema::Type());
  if (type.is_integer()) return type.kind() == schema::TypeKind::kBigint ? "long" : "int";
  if (type.kind() == schema::TypeKind::kChar || type.kind() == schema::TypeKind::kVarchar) return "string";
  const bool is_too_wide = type.kind() == schema::TypeKind::kString && name.contains('(') && !name.contains("char");
  if (type.kind() != schema::TypeKind::kNull && !type.is_nested() && !is_too_wide) return type.ToString();
  return Fail(kInvalidInput, "Iceberg has no type \"{}\"", Printable(Truncate(given, 100)));
}

// Numbers the parts of a Hive type from `last_id` on. Scalars keep Hive's spelling, for the Checker to translate.
Json NestedType(const schema::Type& type, std::int64_t& last_id) {
  Json json;
  const auto add_part = [&](const std::string& part, std::size_t index) {
    json.Set(part + "-id", ++last_id);
    json.Set(part, NestedType(type.child(index), last_id));
  };
  switch (type.kind()) {
    case schema::TypeKind::kArray:
      json.Set("type", "list");
      add_part("element", 0);
      return json;
    case schema::TypeKind::kMap:
      json.Set("type", "map");
      add_part("key", 0);
      add_part("value", 1);
      return json;
    case schema::TypeKind::kStruct:
      json.Set("type", "struct");
      for (const schema::Field& field : type.children()) {
        const std::int64_t id = ++last_id;
        json.At("fields").Append(
            Json::Object{{"id", id}, {"name", field.name}, {"type", NestedType(field.type, last_id)}});
      }
      return json;
    default:
      return type.ToString();
  }
}

// Checks a schema in Iceberg's JSON, and rewrites it with exactly the members that the specification has.
class Checker {
 public:
  explicit Checker(int format_version) : format_version_(format_version) {}

  Result<NewIcebergSchema> Check(const Json& fields) && {
    schema_.json = TRY(Struct(fields, "", 1));
    schema_.json.Set("schema-id", 0);
    schema_.last_id = *ids_.rbegin();
    return std::move(schema_);
  }

 private:
  // `prefix` is nullopt inside a list or map.
  Result<Json> Struct(const Json& fields, const std::optional<std::string>& prefix, int depth) {
    if (fields.items().empty()) return Fail(kInvalidInput, "an Iceberg schema or struct needs at least one field");
    std::set<std::string_view> names;
    Json checked;
    for (const Json& field : fields.items()) {
      const std::string& name = field["name"].text();
      if (name.empty()) return Fail(kInvalidInput, "an Iceberg field has no name");
      if (!names.insert(name).second) return Fail(kInvalidInput, "the field {} is listed twice", Printable(name));
      if (depth == 1) walk_.StartColumn(name);
      checked.Append(TRY(StructField(field, prefix.transform([&](const auto& above) { return above + name; }), depth)));
    }
    return Json::Object{{"type", "struct"}, {"fields", std::move(checked)}};
  }

  Result<Json> StructField(const Json& field, const std::optional<std::string>& path, int depth) {
    if (path) TRY(walk_.CountName(*path));
    const std::int64_t id = TRY(NewId(field["id"]));
    const bool required = field["required"].boolean();
    Json type = TRY(CheckType(field["type"], path.transform([](const auto& own) { return own + '.'; }), depth));
    if (path && type.is_string()) schema_.sources[id] = {*path, std::string(BareName(type.text())), required};
    if (field["initial-default"] && format_version_ < 3) {
      return Fail(kInvalidInput, "an initial default needs Iceberg format version 3");
    }
    Json checked = Json::Object{{"id", id}, {"name", field["name"]}, {"required", required}, {"type", std::move(type)}};
    if (!field["doc"].text().empty()) checked.Set("doc", field["doc"]);
    checked.Set("initial-default", field["initial-default"]);
    checked.Set("write-default", field["write-default"]);
    return checked;
  }

  Result<Json> CheckType(const Json& type, const std::optional<std::string>& prefix, int depth) {
    TRY(walk_.Visit(depth));
    if (type.is_string()) return TRY(Scalar(type.text(), format_version_));
    const std::string& kind = type["type"].text();
    if (kind == "struct") return Struct(type["fields"], prefix, depth + 1);
    if (kind != "list" && kind != "map") return Fail(kInvalidInput, "an Iceberg type is a name, struct, list or map");
    Json checked = Json::Object{{"type", kind}};
    for (const std::string& part : kind == "map" ? Parts{"key", "value"} : Parts{"element"}) {
      checked.Set(part + "-id", TRY(NewId(type[part + "-id"])));
      checked.Set(part, TRY(CheckType(type[part], std::nullopt, depth + 1)));
      if (part != "key") checked.Set(part + "-required", type[part + "-required"].boolean());
    }
    return checked;
  }

  Result<std::int64_t> NewId(const Json& given) {
    constexpr std::int64_t kMaxId = std::numeric_limits<std::int32_t>::max() - 200;  // The rest are reserved.
    const std::int64_t id = given.integer(-1);
    if (id < 0 || id > kMaxId) return Fail(kInvalidInput, "each Iceberg field, element, key and value needs an id");
    if (!ids_.insert(id).second) return Fail(kInvalidInput, "the Iceberg field id {} is used twice", id);
    return id;
  }

  using Parts = std::vector<std::string>;

  int format_version_;
  SchemaWalk walk_;
  std::set<std::int64_t> ids_;
  NewIcebergSchema schema_;
};

}  // namespace

Result<NewIcebergSchema> IcebergSchemaOfColumns(const Json& columns, int format_version) {
  std::int64_t id = 0;
  std::int64_t last_id = std::ssize(columns.items());  // Columns are numbered first, as engines do.
  Json fields;
  for (const Json& column : columns.items()) {
    const Result<schema::Type> type = schema::ParseType(column["Type"].text());
    if (!type && column["Type"].text().contains('<')) TRY(type);
    fields.Append(Json::Object{{"id", ++id},
                               {"name", column["Name"]},
                               {"required", column["Parameters"]["iceberg.field.optional"].text() == "false"},
                               {"type", type && type->is_nested() ? NestedType(*type, last_id) : column["Type"]},
                               {"doc", column["Comment"]}});
  }
  return Checker(format_version).Check(fields);
}

Result<NewIcebergSchema> IcebergSchemaOfInput(const Json& schema, int format_version) {
  Json fields;
  for (const Json& field : schema["Fields"].items()) {
    // Templates can only pass a nested type as text.
    Json type = field["Type"].text().starts_with('{') ? TRY(Json::Parse(field["Type"].text())) : field["Type"];
    fields.Append(Json::Object{{"id", field["Id"]},
                               {"name", field["Name"]},
                               {"required", field["Required"]},
                               {"type", std::move(type)},
                               {"doc", field["Doc"]},
                               {"initial-default", field["InitialDefault"]},
                               {"write-default", field["WriteDefault"]}});
  }
  NewIcebergSchema checked = TRY(Checker(format_version).Check(fields));
  for (const Json& id : schema["IdentifierFieldIds"].items()) {
    const auto source = checked.sources.find(id.integer(-1));
    if (source == checked.sources.end() || !source->second.required || source->second.type == "float" ||
        source->second.type == "double") {
      return Fail(kInvalidInput, "identifier field {} is not a required field of an exact, primitive type",
                  id.integer());
    }
    checked.json.At("identifier-field-ids").Append(id);
  }
  return checked;
}

}  // namespace limno::classify
