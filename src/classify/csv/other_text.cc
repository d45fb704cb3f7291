#include "classify/csv/other_text.h"

#include <algorithm>

#include "base/text.h"

namespace limno::csv {
namespace {

bool StartsWithAny(std::string_view line, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return line.starts_with(start); });
}

bool EndsWithAny(std::string_view line, std::initializer_list<std::string_view> ends) {
  return std::ranges::any_of(ends, [&](std::string_view end) { return line.ends_with(end); });
}

bool IsNamePart(char c) { return IsLetter(c) || IsDigit(c) || c == '_' || c == '-' || c == '.'; }

// Several words to a clause, with punctuation as sentences have it.
bool IsProse(std::string_view line) {
  std::size_t words = 0;
  std::size_t others = 0;
  std::size_t clauses = 1;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (c == '\t' || c == '|' || c == '\x01') return false;
    if ((c == ',' || c == ';') && i + 1 < line.size()) {
      if (line[i + 1] == ' ') {
        ++clauses;
      } else if (i == 0 || !IsDigit(line[i - 1]) || !IsDigit(line[i + 1])) {
        return false;
      }
    }
    if (c != ' ' && (i == 0 || line[i - 1] == ' '))
      ++(IsLetter(c) || static_cast<unsigned char>(c) > 0x7F ? words : others);
  }
  const std::size_t least = EndsWithAny(line, {".", "!", "?", ":"}) ? 3 : 6;
  return words >= least && words >= 3 * clauses && words > others;
}

// name = value, or name: value.
bool IsSetting(std::string_view line) {
  const std::string_view rest(std::ranges::find_if_not(line, IsNamePart), line.end());
  return IsLetter(line.front()) && (StartsWithAny(rest, {"=", " = ", ": "}) || rest == ":");
}

bool IsCodeOrMarkup(std::string_view line) {
  if (line.starts_with('<') && line.ends_with('>')) return true;
  if (line.starts_with('[') && EndsWithAny(line, {"]", "],"})) return true;
  if (line.starts_with('"') && line.contains("\": ")) return true;
  if (line.size() >= 3 && line.find_first_not_of("-=+|: ") == std::string_view::npos && line.contains("--"))
    return true;
  if (line.ends_with(')') && line.find('(') < line.find_first_of(" ,;\t|") && IsLetter(line.front())) return true;
  if (line.ends_with(';') && line.find(';') + 1 == line.size() && line.contains(' ') && !line.contains(','))
    return true;
  return IsSetting(line) || EndsWithAny(line, {"{", "):", ");", "};"}) ||
         StartsWithAny(line, {"{\"",   "}",       "//",    "/*",      "* ",     "- ",      "> ",      "```",
                              "===",   "import ", "from ", "def ",    "class ", "return ", "echo ",   "export ",
                              "set -", "if ",     "for ",  "SELECT ", "FROM ",  "WHERE ",  "CREATE ", "INSERT "});
}

bool IsForeignLine(const Row& row, const Syntax& syntax) {
  constexpr std::size_t kExamined = 1000;
  const std::string_view line = Trim(row.text);
  if (line.empty()) return false;
  // Quoted and typed cells are what tables are made of.
  if (syntax.delimiter != " " && syntax.delimiter != ":" && row.is_well_quoted() && !row.inner_quote) {
    const auto typed = static_cast<std::size_t>(std::ranges::count_if(row.shapes, IsTyped));
    if (row.quoted_cells > 0 || (IsTyped(row.shapes.front()) && typed > 0) || row.filled + 1 < row.width())
      return false;
  }
  return IsCodeOrMarkup(line) || (row.quoted_cells == 0 && IsProse(line.substr(0, kExamined)));
}

bool HasForeignStart(std::span<const Row> rows) {
  const std::string start = ToLower(Trim(rows.front().text).substr(0, 16));
  if (StartsWithAny(
          start, {"<!doctype", "<html", "<?xml", "<?php", "#!/", "%pdf", "%!ps", "{\\rtf", "-----begin", "#include"}))
    return true;
  if (start == "{" || start == "[" || StartsWithAny(start, {"[{", "{\""})) return true;
  // A table in Markdown, which no SerDe reads.
  return std::ranges::any_of(rows.first(std::min<std::size_t>(rows.size(), 8)), [](const Row& row) {
    return StartsWithAny(row.text, {"|--", "| --", "|:-", "| :-", "+--"});
  });
}

// comment⏎Arrived late, but whole.⏎...
bool IsNamedColumn(std::span<const Row> rows) {
  const Row& first = rows.front();
  if (first.quoted_cells > 0) return true;
  return rows.size() > 1 && std::ranges::all_of(first.text, IsNamePart) && IsLetter(first.text.front()) &&
         std::ranges::none_of(rows.first(rows.size() - 1), &Row::is_blank) && !rows[1].text.starts_with("==") &&
         !rows[1].text.starts_with("--");
}

}  // namespace

bool IsBinary(std::string_view head) {
  const auto is_control = [](char c) {
    const auto byte = static_cast<unsigned char>(c);
    return byte == 0 || (byte > 0x03 && byte < 0x1A && !IsSpace(c));  // The others serve as delimiters.
  };
  return static_cast<std::size_t>(std::ranges::count_if(head, is_control)) * 100 > head.size();
}

bool IsOtherText(const Reading& reading) {
  const std::span<const Row> rows(std::ranges::find_if_not(reading.top.rows, &Row::is_blank), reading.top.rows.end());
  if (rows.empty() || HasForeignStart(rows)) return true;
  const bool single = reading.top.width == 1;
  if (single && IsNamedColumn(rows)) return false;

  const auto count = std::ranges::count_if(rows, &Row::has_values);
  const auto fitting =
      std::ranges::count_if(rows, [&](const Row& row) { return row.has_values() && row.width() == reading.top.width; });
  if (count == 0) return true;
  if (single && count == 1) return rows.front().is_comment || rows.front().text.contains(' ');
  // The more regular the rows, the more it takes to turn them down.
  const bool regular = !single && fitting * 10 >= count * 8;
  const auto needed = regular ? count - count / 10 : count * 2 / 5 + 1;
  std::ptrdiff_t foreign = 0;
  std::ptrdiff_t left = count;
  for (const Row& row : rows) {
    if (foreign + left < needed) break;
    if (!row.has_values()) continue;
    --left;
    foreign += IsForeignLine(row, reading.syntax) ? 1 : 0;
  }
  return foreign >= needed;
}

}  // namespace limno::csv
