#include "classify/logs/listed_fields.h"

#include <algorithm>

#include "base/text.h"
#include "classify/records/sample_window.h"

namespace limno::classify {
namespace {

constexpr std::string_view kDefaultFlowFields =
    "version account-id interface-id srcaddr dstaddr srcport dstport protocol packets bytes start end action "
    "log-status";
// Names that only a flow log's header has.
constexpr std::string_view kTellingFlowFields[] = {"interface-id", "srcaddr", "dstaddr",     "log-status",
                                                   "vpc-id",       "tgw-id",  "pkt-srcaddr", "pkt-dstaddr"};

constexpr std::string_view kIntFields[] = {"version",      "srcport",   "dstport",      "protocol", "tcp_flags",
                                           "traffic_path", "sc_status", "sc_substatus", "c_port",   "s_port"};
constexpr std::string_view kBigintFields[] = {"packets",  "bytes",          "start",          "end",         "sc_bytes",
                                              "cs_bytes", "sc_content_len", "sc_range_start", "sc_range_end"};

TypeKind KindOf(std::string_view column) {
  if (std::ranges::contains(kIntFields, column)) return TypeKind::kInt;
  if (std::ranges::contains(kBigintFields, column) || column.starts_with("packets_lost_")) return TypeKind::kBigint;
  if (column == "time_taken" || column == "time_to_first_byte") return TypeKind::kDouble;
  return column == "date" ? TypeKind::kDate : TypeKind::kString;
}

// cs(User-Agent) becomes cs_user_agent.
Schema ColumnsOf(std::string_view list) {
  Schema columns;
  for (std::string_view rest = Trim(list); !rest.empty();) {
    const std::string_view field = rest.substr(0, rest.find_first_of(" \t"));
    rest = Trim(rest.substr(field.size()));
    std::string name = ToLower(field.substr(0, field.ends_with(')') ? field.size() - 1 : field.size()));
    std::ranges::replace_if(name, [](char c) { return !IsLetter(c) && !IsDigit(c); }, '_');
    columns.push_back({.name = name, .type = KindOf(name)});
  }
  return columns;
}

// The W3C's extended format: directives that start with '#', one of which is #Fields.
std::optional<ListedFields> FindW3cFields(std::string_view text) {
  constexpr std::string_view kDirective = "#Fields:";
  ListedFields fields;
  bool has_version = false;
  while (text.starts_with('#')) {
    const std::string_view line = TakeLine(text);
    ++fields.header_lines;
    has_version |= line.starts_with("#Version:");
    if (line.starts_with(kDirective)) fields.columns = ColumnsOf(line.substr(kDirective.size()));
  }
  const bool is_cloudfront =
      std::ranges::any_of(fields.columns, [](const Field& column) { return column.name.starts_with("x_edge_"); });
  if (fields.columns.size() < 2 || (!has_version && !is_cloudfront)) return std::nullopt;
  const std::string_view record = TakeLine(text);
  fields.separator = record.contains('\t') || (record.empty() && is_cloudfront) ? '\t' : ' ';
  fields.format = fields.separator == '\t' && is_cloudfront ? "cloudfront_log" : "microsoft_log";
  return fields;
}

std::optional<ListedFields> FindFlowFields(std::string_view text) {
  constexpr std::string_view kFormat = "vpc_flow_log";
  const std::string_view line = TakeLine(text);
  // Exports from CloudWatch have no header.
  if (line.starts_with("2 ") && line.substr(0, 20).contains(" eni-")) {
    return ListedFields{.format = kFormat, .columns = ColumnsOf(kDefaultFlowFields)};
  }
  const auto in_list = [](char c) { return IsLetter(c) || IsDigit(c) || c == '-' || c == ' '; };
  if (!std::ranges::all_of(line, in_list)) return std::nullopt;
  const auto is_telling = [](std::string_view name) { return std::ranges::contains(kTellingFlowFields, name); };
  if (std::ranges::count_if(Split(line, ' '), is_telling) < 2) return std::nullopt;
  return ListedFields{.format = kFormat, .header_lines = 1, .columns = ColumnsOf(line)};
}

}  // namespace

std::string ListedFields::Regex() const {
  const std::string_view between = separator == '\t' ? "\\t" : " ";
  std::string regex = "(?!#)";
  for (std::size_t i = 0; i < columns.size(); ++i) regex += fmt::format("{}([^{}]*)", i == 0 ? "" : between, between);
  return regex + fmt::format("(?:{}.*)?", between);
}

bool ListedFields::Matches(std::string_view line) const {
  return !line.starts_with('#') && static_cast<std::size_t>(std::ranges::count(line, separator)) + 1 >= columns.size();
}

std::optional<ListedFields> FindListedFields(std::string_view opening) {
  return opening.starts_with('#') ? FindW3cFields(opening) : FindFlowFields(opening);
}

}  // namespace limno::classify
