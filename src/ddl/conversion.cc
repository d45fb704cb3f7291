#include "ddl/conversion.h"

#include <algorithm>

#include "base/text.h"

namespace limno::ddl {
namespace {

// A Joda pattern as one of strptime.
Result<std::string> StrptimePattern(std::string_view pattern) {
  constexpr std::pair<std::string_view, std::string_view> kFields[] = {
      {"yyyy", "%Y"},      {"yy", "%y"},     {"MMM", "%b"}, {"MM", "%m"},  {"M", "%m"},  {"dd", "%d"}, {"d", "%d"},
      {"HH", "%H"},        {"H", "%H"},      {"hh", "%I"},  {"h", "%I"},   {"mm", "%M"}, {"ss", "%S"}, {"SSS", "%g"},
      {"SSSSSSSSS", "%n"}, {"SSSSSS", "%f"}, {"a", "%p"},   {"EEE", "%a"}, {"Z", "%z"},  {"ZZ", "%z"}};
  std::string result;
  bool is_quoted = false;
  for (std::string_view rest = pattern; !rest.empty();) {
    const bool is_field = !is_quoted && IsLetter(rest.front());
    const std::string_view piece = rest.substr(0, is_field ? rest.find_first_not_of(rest.front()) : 1);
    rest.remove_prefix(piece.size());
    if (is_field) {
      const auto* field = std::ranges::find(kFields, piece, &std::pair<std::string_view, std::string_view>::first);
      if (field == std::end(kFields)) {
        return Fail(ErrorKind::kUnsupported, "DuckDB has nothing for {} in the timestamp format {}", piece, pattern);
      }
      result += field->second;
    } else if (piece == "'") {
      is_quoted = !is_quoted;
    } else {
      result += piece == "%" ? "%%" : piece;
    }
  }
  return result;
}

// The engines' casts read these.
bool IsIso(std::string_view pattern) {
  return pattern.starts_with("yyyy-MM-dd") && pattern.contains("HH:mm:ss") && !pattern.ends_with(" Z");
}

}  // namespace

bool Conversion::ignores_case() const { return !EqualsIgnoringCase(layout_.Setting("case.insensitive"), "false"); }

Result<std::string> Conversion::ByPattern(const std::string& text, std::string_view pattern) const {
  if (pattern == "millis") {
    return fmt::format("{}(try_cast({} AS bigint))", is_spark() ? "timestamp_millis" : "epoch_ms", text);
  }
  const bool has_zone = pattern.ends_with('Z');
  // Joda's Z stands for Z, +0200 and +02:00.
  const std::string even =
      !has_zone ? text
                : fmt::format("regexp_replace(regexp_replace({}, 'Z$', '+0000'), '([+-][0-9][0-9]):([0-9][0-9])$', {})",
                              text, is_spark() ? "'$1$2'" : R"('\1\2')");
  if (is_spark()) return fmt::format("try_to_timestamp({}, {})", even, sql_.Text(pattern));
  const std::string parsed = fmt::format("try_strptime({}, {})", even, sql_.Text(TRY(StrptimePattern(pattern))));
  return has_zone ? fmt::format("timezone('UTC', {})", parsed) : fmt::format("CAST({} AS timestamp)", parsed);
}

Result<std::string> Conversion::Timestamp(const std::string& text) const {
  std::vector<std::string> attempts;
  const std::string patterns = layout_.Setting("timestamp.formats");
  for (const std::string_view pattern : Split(patterns, ',')) {
    if (!pattern.empty() && !IsIso(pattern)) attempts.push_back(TRY(ByPattern(text, pattern)));
  }
  // DuckDB's cast to timestamp drops an offset without applying it.
  attempts.push_back(is_spark() ? fmt::format("try_cast({} AS timestamp)", text)
                                : fmt::format("CASE WHEN regexp_matches({0}, ':.*[+-]') THEN timezone('UTC', "
                                              "try_cast({0} AS timestamptz)) ELSE try_cast({0} AS timestamp) END",
                                              text));
  return attempts.size() == 1 ? attempts.front() : fmt::format("coalesce({})", Join(attempts, ", "));
}

Result<std::string> Conversion::FromText(const std::string& text, const schema::Type& type) const {
  using enum schema::TypeKind;
  if (type.is_nested() || type.kind() == kBinary) {
    return Fail(ErrorKind::kUnsupported, "this engine does not read Hive's text form of {}", type.ToString());
  }
  if (type.kind() == kTimestamp) return Timestamp(text);
  const bool is_text =
      type.kind() == kNull || type.kind() == kString || type.kind() == kChar || type.kind() == kVarchar;
  return is_text ? text : fmt::format("try_cast({} AS {})", text, sql_.TypeName(type));
}

std::string Conversion::Each(const std::string& list, const std::string& item, const std::string& body) const {
  return is_spark() ? fmt::format("transform({}, {} -> {})", list, item, body)
                    : fmt::format("list_transform({}, lambda {}: {})", list, item, body);
}

std::string Conversion::Remap(const std::string& map, const std::string& entry, const std::string& key,
                              const std::string& value) const {
  const std::string pair = fmt::format("{}({}, {})", is_spark() ? "struct" : "row", key, value);
  return fmt::format("map_from_entries({})", Each(fmt::format("map_entries({})", map), entry, pair));
}

std::string Conversion::AsMap(const std::string& json) const {
  return is_spark() ? fmt::format("from_json({}, 'map<string,string>')", json)
                    : fmt::format("try_cast({} AS map(varchar, json))", json);
}

std::string Conversion::Members(const std::string& json) const {
  return ignores_case() ? Remap(AsMap(json), "member", "lower(member.key)", "member.value") : AsMap(json);
}

Result<std::string> Conversion::Member(const std::string& members, const schema::Field& field, int depth) const {
  const std::string key = sql_.Text(layout_.Setting("mapping." + ToLower(field.name), field.name));
  return FromJson(fmt::format("{}[{}]", members, ignores_case() ? "lower(" + key + ')' : key), field.type, depth);
}

Result<std::string> Conversion::FromJson(const std::string& json, const schema::Type& type, int depth) const {
  // Spark has taken the quotes off a string already.
  if (!type.is_nested()) return FromText(is_spark() ? json : fmt::format("({} ->> '$')", json), type);
  const std::string item = fmt::format("item{}", depth);
  if (type.kind() == schema::TypeKind::kArray) {
    return Each(
        is_spark() ? fmt::format("from_json({}, 'array<string>')", json) : fmt::format("try_cast({} AS json[])", json),
        item, TRY(FromJson(item, type.child(0), depth + 1)));
  }
  if (type.kind() == schema::TypeKind::kMap) {
    return Remap(AsMap(json), item, TRY(FromText(item + ".key", type.child(0))),
                 TRY(FromJson(item + ".value", type.child(1), depth + 1)));
  }
  std::vector<std::string> fields;
  for (const schema::Field& field : type.children()) {
    const std::string name = is_spark() ? sql_.Text(field.name) + ", " : sql_.Name(field.name) + " := ";
    fields.push_back(name + TRY(Member(item, field, depth + 1)));
  }
  // A list of one gives the members a name, so that the object is parsed once.
  const std::string body = fmt::format("CASE WHEN {} IS NOT NULL THEN {}({}) END", item,
                                       is_spark() ? "named_struct" : "struct_pack", Join(fields, ", "));
  return is_spark() ? Each("array(" + Members(json) + ')', item, body) + "[0]"
                    : Each('[' + Members(json) + ']', item, body) + "[1]";
}

}  // namespace limno::ddl
