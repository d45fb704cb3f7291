#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>

#include "base/text.h"
#include "classify/avro/avro_json.h"
#include "classify/avro/avro_schema.h"

namespace limno::classify {
namespace {

using namespace avro;

// A part of one file's schema, with what is needed to follow the names in it.
struct Part {
  const Json* schema = nullptr;
  std::string_view space;
  const std::map<std::string, Part>* definitions = nullptr;

  [[nodiscard]] Part Inner(const Json& inner) const { return {&inner, space, definitions}; }
};

using Parts = std::vector<Part>;

void CollectDefinitions(Part part, std::map<std::string, Part>& definitions) {
  const Json& schema = *part.schema;
  if (IsNamed(schema)) {
    part.space = NamespaceOf(schema, part.space);
    definitions.emplace(FullName(schema["name"].text(), part.space), part);
  }
  for (const Json& branch : schema.items()) CollectDefinitions(part.Inner(branch), definitions);
  for (const Json& field : schema["fields"].items()) CollectDefinitions(part.Inner(field["type"]), definitions);
  for (const char* inner : {"type", "items", "values"}) {
    if (schema[inner]) CollectDefinitions(part.Inner(schema[inner]), definitions);
  }
}

// The definition that a name refers to; any other type as it is.
Part Resolved(Part part) {
  const Json& schema = *part.schema;
  if (schema["type"].is_object() || schema["type"].is_array()) return Resolved(part.Inner(schema["type"]));
  if (IsNamed(schema)) return {&schema, NamespaceOf(schema, part.space), part.definitions};
  auto found = part.definitions->find(FullName(KindOf(schema), part.space));
  if (found == part.definitions->end()) found = part.definitions->find(KindOf(schema));
  return found == part.definitions->end() ? part : found->second;
}

// Readers promote each of these to any later one. -1 for other types.
std::ptrdiff_t NumberRank(const Part& part) {
  constexpr std::array<std::string_view, 4> kNumbers = {"int", "long", "float", "double"};
  const auto* const found = std::ranges::find(kNumbers, KindOf(*part.schema));
  return found == kNumbers.end() || (*part.schema)["logicalType"] ? -1 : found - kNumbers.begin();
}

bool IsDecimal(const Part& part) { return (*part.schema)["logicalType"].text() == "decimal"; }

// What one of a stored number stands for. Readers take it from their own schema, whatever the file's says.
std::pair<std::string_view, std::int64_t> UnitOf(const Part& part) {
  const std::string_view logical = (*part.schema)["logicalType"].text();
  return {logical.starts_with("time") || IsDecimal(part) ? logical : "", (*part.schema)["scale"].integer()};
}

// As wide as the column that holds them all.
Json MergeDecimals(const Parts& parts) {
  std::int64_t whole_digits = 0;
  std::int64_t scale = 0;
  for (const Part& part : parts) {
    const auto digits = [&](const char* name) {
      return std::clamp<std::int64_t>((*part.schema)[name].integer(), 0, schema::kMaxDecimalPrecision);
    };
    whole_digits = std::max(whole_digits, digits("precision") - digits("scale"));
    scale = std::max(scale, digits("scale"));
  }
  Json merged = *parts.front().schema;
  if (whole_digits + scale > schema::kMaxDecimalPrecision ||
      merged["precision"].integer() > schema::kMaxDecimalPrecision)
    return merged;
  merged.Set("precision", whole_digits + scale);
  merged.Set("scale", scale);
  return merged;
}

// Groups of values in order of first appearance.
template <class Value>
class Groups {
 public:
  void Add(const std::string& key, Value value) {
    const auto [place, is_new] = places_.try_emplace(key, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(std::move(value));
  }

  std::vector<std::vector<Value>> groups;

 private:
  std::map<std::string, std::size_t> places_;
};

// The first fields whose numbers mean different things in two schemas.
struct MixedUnits {
  std::string any;
  std::string of_time;
};

class Merger {
 public:
  Json MergeLiterals(std::span<const std::string> literals) {
    struct Source {
      Json schema;
      std::map<std::string, Part> definitions;
    };
    std::deque<Source> sources;
    Parts roots;
    for (const std::string& literal : literals) {
      Source& source = sources.emplace_back(Json::Parse(literal).value_or(Json()));
      roots.push_back({.schema = &source.schema, .definitions = &source.definitions});
      CollectDefinitions(roots.back(), source.definitions);
    }
    return Merge(roots);
  }

  // The first that the schemas store in different units; empty if there is none.
  [[nodiscard]] const MixedUnits& mixed_units() const { return mixed_units_; }

 private:
  // One type for what stands at the same place in each schema.
  Json Merge(const Parts& parts, bool nullable = false) {
    Groups<Part> branches;
    Parts plain;
    for (const Part& given : parts) {
      const Json& value = WithoutNull(*Resolved(given).schema);
      const Part part = Resolved(Resolved(given).Inner(value));
      nullable = nullable || &value != Resolved(given).schema || IsNull(value);
      if (!IsNull(value) && !part.schema->is_array()) plain.push_back(part);
      for (const Json& branch : part.schema->items()) {
        const Part member = Resolved(part.Inner(branch));
        branches.Add(IsNamed(*member.schema) ? (*member.schema)["name"].text() : KindOf(branch), member);
      }
    }
    Json::Array types;
    for (const Parts& branch : branches.groups) types.push_back(MergeAlike(branch));
    if (types.empty() && plain.empty()) return "null";
    if (types.empty() && !nullable) return MergeAlike(plain);
    if (types.empty()) types.push_back(MergeAlike(plain));
    if (nullable) {  // A default of null needs it to be first.
      std::erase_if(types, IsNull);
      types.insert(types.begin(), "null");
    }
    return types;
  }

  // Of resolved parts that are not unions.
  Json MergeAlike(Parts parts) {
    const Part first = parts.front();
    const auto has_other_unit = [&](const Part& part) {
      return !UnitOf(first).first.empty() && !UnitOf(part).first.empty() && UnitOf(part) != UnitOf(first);
    };
    if (std::ranges::any_of(parts, has_other_unit)) {
      if (mixed_units_.any.empty()) mixed_units_.any = field_;
      if (mixed_units_.of_time.empty() && !IsDecimal(first)) mixed_units_.of_time = field_;
    }
    if (NumberRank(first) >= 0) return KindOf(*std::ranges::max(parts, {}, NumberRank).schema);
    const std::string& kind = KindOf(*first.schema);
    std::erase_if(parts, [&](const Part& part) { return KindOf(*part.schema) != kind; });
    if (IsNamed(*first.schema)) return MergeNamed(parts);
    if (std::ranges::all_of(parts, IsDecimal)) return MergeDecimals(parts);
    if (!first.schema->is_object() || (kind != "array" && kind != "map")) return *first.schema;
    const char* const inner = kind == "array" ? "items" : "values";
    for (Part& part : parts) part = part.Inner((*part.schema)[inner]);
    return Json::Object{{"type", kind}, {inner, Merge(parts)}};
  }

  // A name may be defined only once; later uses refer to it.
  Json MergeNamed(const Parts& parts) {
    const Json& first = *parts.front().schema;
    const std::string name = FullName(first["name"].text(), parts.front().space);
    if (!defined_.insert(name).second) return name;
    Json merged = IsRecord(first) ? Json::Object{{"type", "record"}, {"fields", MergeFields(parts)}} : first;
    merged.Set("name", name);
    merged.Set("namespace", name.contains('.') ? Json() : Json(""));
    Groups<std::string> symbols;
    std::set<std::string> other_names;
    for (const Part& part : parts) {
      for (const Json& symbol : (*part.schema)["symbols"].items()) symbols.Add(symbol.text(), symbol.text());
      other_names.insert(FullName((*part.schema)["name"].text(), part.space));
    }
    merged.Set("symbols", KindOf(first) == "enum" ? Json(Json::Array()) : Json());
    for (const auto& symbol : symbols.groups) merged.At("symbols").Append(symbol.front());
    other_names.erase(name);
    for (const std::string& other : other_names) merged.At("aliases").Append(other.contains('.') ? other : '.' + other);
    return merged;
  }

  Json MergeFields(const Parts& records) {
    Groups<Part> by_name;
    for (const Part& record : records) {
      for (const Json& field : (*record.schema)["fields"].items())
        by_name.Add(field["name"].text(), record.Inner(field));
    }
    Json fields = Json::Array();
    for (Parts& parts : by_name.groups) {
      Json field = Json::Object{{"name", (*parts.front().schema)["name"]}};
      field_ = field["name"].text();
      const bool is_optional = parts.size() < records.size();
      for (Part& part : parts) part = part.Inner((*part.schema)["type"]);
      field.Set("type", Merge(parts, is_optional));
      if (is_optional) field.MutableMembers().emplace_back("default", Json());
      fields.Append(std::move(field));
    }
    return fields;
  }

  std::set<std::string> defined_;
  std::string field_;  // The innermost one that is being merged.
  MixedUnits mixed_units_;
};

MixedUnits MixedUnitsOf(const Parameters& file, const Parameters& reader) {
  const auto written = file.find(kAvroSchemaLiteral);
  const auto read = reader.find(kAvroSchemaLiteral);
  if (written == file.end() || read == reader.end() || written->second == read->second) return {};
  Merger merger;
  merger.MergeLiterals(std::array{read->second, written->second});
  return merger.mixed_units();
}

}  // namespace

std::string MergeAvroSchemas(std::span<const std::string> literals) { return Merger().MergeLiterals(literals).Dump(); }

std::string FieldInOtherTimeUnit(const Parameters& a, const Parameters& b) { return MixedUnitsOf(a, b).of_time; }

std::optional<Note> NoteOtherAvroUnits(const Parameters& file, const Parameters& reader) {
  const std::string field = MixedUnitsOf(file, reader).any;
  if (field.empty()) return std::nullopt;
  return Note{"avro_mixed_units", Severity::kError,
              fmt::format("they store {} with another decimal scale or unit of time than other files of their table",
                          Printable(field)),
              "engines read all with one schema, so these values are off by a power of ten",
              "write them again with the others' schema, or move them to a table of their own"};
}

}  // namespace limno::classify
