#include "classify/csv/other_text.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/text.h"

namespace limno::classify::csv {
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
    if (c == ':' && i + 1 < line.size() && IsLetter(line[i + 1])) return false;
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
  if (std::ranges::count(rest, ';') > 1 || rest.contains('\t')) return false;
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
  return IsSetting(line) || EndsWithAny(line, {"{", "):", ");", "};", "; }", "*/", " ("}) ||
         StartsWithAny(line, {"{\"",     "{'",     "}",       "//",    "/*",      "* ",     "- ",      "> ",
                              "```",     "===",    "import ", "from ", "def ",    "class ", "return ", "echo ",
                              "export ", "set -",  "if ",     "for ",  "SELECT ", "FROM ",  "WHERE ",  "CREATE ",
                              "INSERT ", "ALTER ", "DROP ",   "-- ",   ".. "});
}

bool IsForeignLine(const Row& row, const Syntax& syntax) {
  constexpr std::size_t kExamined = 1000;
  const std::string_view line = Trim(row.text);
  if (line.empty()) return false;
  // Quoted and typed cells are what tables are made of.
  if (syntax.delimiter != " " && syntax.delimiter != ":" && row.is_well_quoted() && !row.inner_quote) {
    if (row.quoted_cells > 0 || IsTyped(row.shapes.front()) || row.filled + 1 < row.width()) return false;
  }
  return IsCodeOrMarkup(line) || (row.quoted_cells == 0 && IsProse(line.substr(0, kExamined)));
}

bool HasForeignStart(std::span<const Row> rows) {
  const std::string start = ToLower(Trim(rows.front().text).substr(0, 16));
  if (StartsWithAny(start, {"<!doctype", "<html", "<?xml", "<?php", "#!/", "%pdf", "%!ps", "{\\rtf", "-----begin",
                            "#include", "#ifndef"}))
    return true;
  if (StartsWithAny(start, {R"(""")", "r\"\"\""}) && rows.front().width() == 1) return true;
  if (start == "{" || start == "[") return true;
  // A table in Markdown, which no SerDe reads.
  return std::ranges::any_of(rows.first(std::min<std::size_t>(rows.size(), 8)), [](const Row& row) {
    return StartsWithAny(row.text, {"|--", "| --", "|:-", "| :-", "+--"});
  });
}

// comment⏎Arrived late, but whole.⏎...
bool IsNamedColumn(std::span<const Row> rows) {
  const Row& first = rows.front();
  if (first.quoted_cells > 0) return first.lines == 1 && !first.cells[0].text.starts_with('"');
  return rows.size() > 1 && std::ranges::all_of(first.text, IsNamePart) && IsLetter(first.text.front()) &&
         std::ranges::none_of(rows.first(rows.size() - 1), &Row::is_blank) && !rows[1].text.starts_with("==") &&
         !rows[1].text.starts_with("--");
}

// Paragraphs, indents and directives between lines of text.
std::ptrdiff_t CountOutline(std::span<const Row> rows) {
  const bool spaced_out = std::ranges::count_if(rows, &Row::is_blank) * 2 + 1 >= std::ssize(rows);
  return std::ranges::count_if(rows.subspan(1), [&](const Row& row) {
    const Row& above = rows[&row - rows.data() - 1];
    if (row.is_blank() || row.quoted_cells > 0 || std::ranges::any_of(row.shapes, IsTyped)) return false;
    if (row.is_comment) return !above.is_comment || StartsWithAny(row.text, {"#define", "#if", "#endif", "#include"});
    return (above.is_blank() && !spaced_out && row.text.contains(' ')) || StartsWithAny(row.text, {"  ", "\t"});
  });
}

// Whatever follows, as when values hold line breaks without quotes.
bool StartsAsTable(std::span<const Row> rows, const Syntax& syntax) {
  if (rows.size() < 3 || rows[0].filled < 3 || syntax.delimiter == " " || rows[0].text.starts_with("[{")) return false;
  const auto is_name = [](const Cell& cell) {
    return !cell.text.empty() && std::ranges::all_of(cell.text, IsNamePart);
  };
  const bool has_names_above_values =
      std::ranges::all_of(rows[0].cells, is_name) && std::ranges::any_of(rows[1].shapes, IsTyped);
  return std::ranges::all_of(rows.first(has_names_above_values ? 2 : 3), [&](const Row& row) {
    return row.has_values() && row.width() == rows[0].width() && !IsForeignLine(row, syntax);
  });
}

// Commas in code and JSON mostly stand between brackets, which splitting there tears apart.
bool TearsBrackets(const Row& row) {
  return std::ranges::any_of(row.cells, [](const Cell& cell) {
    const auto count = [&](std::string_view marks) {
      return std::ranges::count_if(cell.text, [&](char c) { return marks.contains(c); });
    };
    return !cell.quoted && count("([{") != count(")]}");
  });
}

// Whether all rows split alike, or the text ends in a run of typed values that do. Their wording is then no matter.
bool EndsAsTable(const Reading& reading) {
  constexpr std::size_t kLeastRows = 5;
  constexpr std::size_t kMostFooterRows = 3;
  const bool splits_phrases = reading.syntax.delimiter == " " || reading.syntax.delimiter == ":";
  std::size_t even = 0;
  std::size_t uneven = 0;
  std::size_t typed_run = 0;
  std::size_t after_run = 0;
  for (const Row& row : reading.top.rows) {
    if (!row.has_values()) continue;
    const bool is_even = row.width() == reading.top.width && row.filled > 1 && !TearsBrackets(row);
    ++(is_even ? even : uneven);
    if (is_even && row.is_mostly_typed() && (!splits_phrases || std::ranges::all_of(row.shapes, IsTyped))) {
      typed_run = std::exchange(after_run, 0) == 0 ? typed_run + 1 : 1;
    } else {
      ++after_run;
    }
  }
  return (typed_run >= kLeastRows && after_run <= kMostFooterRows) ||
         (!splits_phrases && even >= kLeastRows && uneven * 10 <= even);
}

// A phrase to a line. Prose has paragraphs, and its lines wrap in the middle of sentences.
bool IsListOfPhrases(std::span<const Row> rows) {
  constexpr std::size_t kLeastRows = 20;
  const auto phrases = std::ranges::count_if(rows, [](const Row& row) {
    const std::string_view line = row.text;
    const bool starts_anew = !line.empty() && IsLetter(line[0]) && ToLower(line[0]) != line[0];
    const bool is_logged = std::ranges::count(line, ':') > 1 || line.contains('[');
    return row.quoted_cells > 0 || (starts_anew && !is_logged && !IsCodeOrMarkup(line));
  });
  return rows.size() >= kLeastRows && phrases * 10 >= std::ssize(rows) * 9;
}

}  // namespace

bool IsBinary(std::string_view head) {
  constexpr std::uint32_t kDelimiters = 0xF000'000E;  // 0x01 to 0x03, and 0x1C to 0x1F.
  std::uint32_t kinds = 0;
  std::size_t others = 0;
  for (const char c : head) {
    if (static_cast<unsigned char>(c) >= ' ' || IsSpace(c)) continue;
    kinds |= 1U << c;
    others += (kDelimiters >> c & 1) == 0 ? 1 : 0;
  }
  return others * 12 > head.size() || (std::popcount(kinds) > 2 && others * 100 > head.size());
}

bool IsOtherText(const Reading& reading) {
  std::span<const Row> rows = reading.top.rows;
  while (!rows.empty() && rows.front().is_blank()) rows = rows.subspan(1);
  while (!rows.empty() && rows.back().is_blank()) rows = rows.first(rows.size() - 1);
  const auto count = std::ranges::count_if(rows, &Row::has_values);
  if (count == 0 || HasForeignStart(rows)) return true;
  if (StartsAsTable(rows, reading.syntax) || EndsAsTable(reading)) return false;
  if (StartsWithAny(Trim(rows.front().text), {"/*", "[{", "{\"", "{'"})) return true;

  const std::size_t width = reading.top.width;
  if (width == 1 && (IsNamedColumn(rows) || IsListOfPhrases(rows))) return false;
  if (width == 1 && count == 1) {
    const Row& only = *std::ranges::find_if(rows, &Row::has_values);
    return !IsTyped(only.shapes[0]) && (rows.size() > 1 || only.text.contains(' '));
  }
  const auto fitting =
      std::ranges::count_if(rows, [&](const Row& row) { return row.has_values() && row.width() == width; });
  const auto foreign = std::ranges::count_if(
      rows, [&](const Row& row) { return row.has_values() && IsForeignLine(row, reading.syntax); });
  // The more regular the rows, the more it takes to turn them down.
  if (width > 1 && fitting * 10 >= count * 8) return foreign >= count - count / 10;
  if (width > 1 && fitting * 10 >= count * 6) return foreign * 2 > count;
  return (foreign + CountOutline(rows)) * 3 > count && (foreign > 0 || width == 1);
}

}  // namespace limno::classify::csv
