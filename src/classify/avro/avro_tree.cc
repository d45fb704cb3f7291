#include "classify/avro/avro_tree.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "classify/avro/avro_json.h"
#include "classify/self_describing/container.h"

namespace limno::classify {
namespace {

using namespace avro;
using enum AvroType::Kind;
using enum AvroType::Meaning;

// In the order of AvroType::Kind.
constexpr std::string_view kPrimitives[] = {"null", "boolean", "int", "long", "float", "double", "bytes", "string"};

struct LogicalType {
  std::string_view name;
  AvroType::Kind stored;
  AvroType::Meaning meaning;
  std::int64_t ticks = 1;
};

constexpr LogicalType kLogicalTypes[] = {
    {"date", kInt, kDate},
    {"time-millis", kInt, kTime, 1'000},
    {"time-micros", kLong, kTime, 1'000'000},
    {"timestamp-millis", kLong, kTimestamp, 1'000},
    {"timestamp-micros", kLong, kTimestamp, 1'000'000},
    {"timestamp-nanos", kLong, kRecentTimestamp, 1'000'000'000},
    {"local-timestamp-millis", kLong, kRecentTimestamp, 1'000},
    {"local-timestamp-micros", kLong, kRecentTimestamp, 1'000'000},
    {"local-timestamp-nanos", kLong, kRecentTimestamp, 1'000'000'000},
    {"char", kString, kChar},
    {"varchar", kString, kVarchar},
    {"decimal", kBytes, kDecimal},
    {"decimal", kFixed, kDecimal},
    {"big-decimal", kBytes, kBigDecimal},
    {"uuid", kBytes, kUuid},
    {"uuid", kFixed, kUuid},
    {"duration", kFixed, kDuration},
};

Failure Invalid(std::string_view what) {
  return Fail(ErrorKind::kCorruptObject, "its Avro schema is not valid: {}", what).Fix("write the file again");
}

int SmallNumber(const Json& number) {
  return static_cast<int>(std::clamp<std::int64_t>(number.integer(), -1, 1 << 20));
}

void Annotate(AvroType& type, const Json& schema) {
  const auto* logical = std::ranges::find_if(kLogicalTypes, [&](const LogicalType& it) {
    return it.stored == type.kind && it.name == schema["logicalType"].text();
  });
  if (logical == std::end(kLogicalTypes)) return;
  type.ticks = logical->ticks;
  type.precision = SmallNumber(schema[type.kind == kString ? "maxLength" : "precision"]);
  type.scale = SmallNumber(schema["scale"]);
  const bool has_valid_digits = type.precision >= 1 && type.scale >= 0 && type.scale <= type.precision;
  if (logical->meaning != kDecimal || has_valid_digits) type.meaning = logical->meaning;
}

class Resolver {
 public:
  explicit Resolver(std::deque<AvroType>& types) : types_(types) {}

  Result<const AvroType*> Resolve(const Json& schema, std::string_view space) {
    if (schema.is_array()) return Union(schema, space);
    const Json& declared = schema.is_object() ? schema["type"] : schema;
    if (declared.is_object() || declared.is_array()) return Resolve(declared, space);
    const std::string& name = declared.text();
    if (const auto* primitive = std::ranges::find(kPrimitives, name); primitive != std::end(kPrimitives)) {
      AvroType& type = Add(static_cast<AvroType::Kind>(primitive - std::begin(kPrimitives)));
      Annotate(type, schema);
      return &type;
    }
    if (schema.is_object() && name == "array") return Collection(kArray, schema["items"], space);
    if (schema.is_object() && name == "map") return Collection(kMap, schema["values"], space);
    if (IsNamed(schema)) return Define(schema, NamespaceOf(schema, space));
    auto named = names_.find(TRY(Qualify(name, space)));
    if (named == names_.end()) named = names_.find(name);
    if (named != names_.end()) return named->second;
    return Invalid(fmt::format("the type \"{}\" is not defined", Printable(Truncate(name, 100))));
  }

 private:
  AvroType& Add(AvroType::Kind kind) { return types_.emplace_back(AvroType{.kind = kind}); }

  // One long namespace may be that of many names.
  Result<std::string> Qualify(std::string_view name, std::string_view space) {
    constexpr std::size_t kMaxNameBytes = 16 << 10;
    if (space.size() + name.size() > kMaxNameBytes) return Invalid("a type's name is too long");
    name_bytes_ += space.size() + name.size();
    if (name_bytes_ > kMaxMetadataBytes) return MetadataTooLarge("expanded schema");
    return FullName(name, space);
  }

  Result<const AvroType*> Collection(AvroType::Kind kind, const Json& items, std::string_view space) {
    AvroType& type = Add(kind);
    const AvroType* item = TRY(Resolve(items, space));
    type.children.push_back({.type = item});
    return &type;
  }

  Result<const AvroType*> Define(const Json& schema, std::string_view space) {
    AvroType& type = Add(IsRecord(schema) ? kRecord : KindOf(schema) == "enum" ? kEnum : kFixed);
    std::string name = TRY(Qualify(schema["name"].text(), space));
    names_[std::move(name)] = &type;
    if (type.kind == kRecord) {
      TRY(AddFields(type, schema["fields"], space));
    } else if (type.kind == kEnum) {
      for (const Json& symbol : schema["symbols"].items()) type.children.push_back({.name = symbol.text()});
    } else {
      type.size = schema["size"].integer();
      Annotate(type, schema);
    }
    return &type;
  }

  Result<> AddFields(AvroType& record, const Json& fields, std::string_view space) {
    if (!fields.is_array()) return Invalid("a record has no list of fields");
    for (const Json& field : fields.items()) {
      if (field["name"].text().empty()) return Invalid("a field has no name");
      const AvroType* type = TRY(Resolve(field["type"], space));
      record.children.push_back({.type = type, .name = field["name"].text(), .doc = field["doc"].text()});
    }
    return {};
  }

  Result<const AvroType*> Union(const Json& schema, std::string_view space) {
    if (std::ranges::count_if(schema.items(), IsNull) > 1) return Invalid("a union lists null twice");
    AvroType& type = Add(kUnion);
    for (const Json& branch : schema.items()) {
      const AvroType* resolved = TRY(Resolve(branch, space));
      if (resolved->kind == kUnion) return Invalid("a union holds a union");
      type.children.push_back({.type = resolved});
    }
    return &type;
  }

  std::deque<AvroType>& types_;
  std::unordered_map<std::string, const AvroType*> names_;
  std::size_t name_bytes_ = 0;
};

}  // namespace

Result<AvroTree> AvroTree::Parse(const Json& schema) {
  AvroTree tree;
  TRY(Resolver(tree.types_).Resolve(schema, ""));
  return tree;
}

}  // namespace limno::classify
