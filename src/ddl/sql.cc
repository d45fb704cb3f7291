#include "ddl/sql.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "schema/type_text.h"

namespace limno::ddl {
namespace {

using enum SqlDialect;

bool IsControl(char c) { return static_cast<unsigned char>(c) < 0x20 || c == '\x7f'; }

std::string Enclosed(std::string_view text, char quote) {
  return quote + ReplaceAll(text, std::string(1, quote), std::string(2, quote)) + quote;
}

std::string HiveText(std::string_view text) {
  std::string literal = "'";
  for (const char c : text) {
    if (c == '\\' || c == '\'') literal += '\\';
    literal += IsControl(c) ? fmt::format("\\{:03o}", static_cast<int>(c)) : std::string(1, c);
  }
  return literal + '\'';
}

std::string UnicodeText(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    escaped += IsControl(c) || c == '\\' ? fmt::format("\\{:04X}", static_cast<int>(c)) : std::string(1, c);
  }
  return "U&" + Enclosed(escaped, '\'');
}

std::string JoinedText(std::string_view text) {
  std::string pieces;
  for (const char c : Enclosed(text, '\'')) {
    pieces += IsControl(c) ? fmt::format("' || chr({}) || '", static_cast<int>(c)) : std::string(1, c);
  }
  return text.size() == 1 ? fmt::format("chr({})", static_cast<int>(text.front())) : '(' + pieces + ')';
}

std::string ScalarName(const Sql& sql, const schema::Type& type) {
  using enum schema::TypeKind;
  const schema::TypeKind kind = type.kind();
  const bool has_length = (kind == kChar || kind == kVarchar) && type.precision() > 0 && sql.dialect != kDuckDb;
  if (kind == kNull || kind == kString || ((kind == kChar || kind == kVarchar) && !has_length)) {
    return sql.is_hive() ? "string" : "varchar";
  }
  if (kind == kFloat && !sql.is_hive()) return "real";
  if (kind == kBinary && !sql.is_hive()) return "varbinary";
  return type.ToString();
}

}  // namespace

std::string Sql::Name(std::string_view name) const { return Enclosed(name, is_hive() ? '`' : '"'); }

std::string Sql::Name(std::string_view database, std::string_view table) const {
  return Name(database) + '.' + Name(table);
}

std::string Sql::Text(std::string_view text) const {
  if (dialect == kAthena) return HiveText(text);
  // Spark replaces ${...} before it parses, even between quotes.
  if (dialect == kSpark) return ReplaceAll(HiveText(text), "${", "\\044{");
  if (std::ranges::none_of(text, IsControl)) return Enclosed(text, '\'');
  return dialect == kTrino ? UnicodeText(text) : JoinedText(text);
}

std::string Sql::TypeName(const schema::Type& type) const {
  if (!type.is_nested()) return ScalarName(*this, type);
  const bool is_struct = type.kind() == schema::TypeKind::kStruct;
  std::vector<std::string> parts;
  for (const schema::Field& child : type.children()) {
    parts.push_back((is_struct ? Name(child.name) + (is_hive() ? ':' : ' ') : "") + TypeName(child.type));
  }
  if (is_hive()) return fmt::format("{}<{}>", schema::KindName(type.kind()), Join(parts, ","));
  if (dialect == kDuckDb && type.kind() == schema::TypeKind::kArray) return parts.front() + "[]";
  return fmt::format("{}({})", is_struct && dialect == kTrino ? "row" : schema::KindName(type.kind()),
                     Join(parts, ", "));
}

std::string Sql::Texts(const std::vector<std::string>& texts) const {
  std::vector<std::string> literals;
  for (const std::string& text : texts) literals.push_back(Text(text));
  return Join(literals, ", ");
}

std::string Sql::Columns(const schema::Schema& columns) const {
  std::vector<std::string> lines;
  for (const schema::Field& column : columns) {
    lines.push_back(fmt::format("{} {}", Name(column.name), TypeName(column.type)));
    if (!column.comment.empty()) lines.back() += " COMMENT " + Text(column.comment);
  }
  return Block(lines);
}

std::string Sql::Properties(const Parameters& properties) const {
  std::vector<std::string> lines;
  for (const auto& [name, value] : properties) lines.push_back(fmt::format("{} = {}", Text(name), Text(value)));
  return Block(lines);
}

std::string Block(const std::vector<std::string>& items) { return "(\n  " + Join(items, ",\n  ") + "\n)"; }

// Tools that cut scripts into statements do not all know comments, and Spark replaces ${...} in them.
std::string SqlComment(std::string_view text) {
  return "-- " + ReplaceAll(ReplaceAll(Printable(text), ";", ","), "${", "$ {");
}

}  // namespace limno::ddl
