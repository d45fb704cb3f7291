#include "classify/csv/sniffer.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text.h"
#include "classify/csv/score.h"

namespace limno::classify::csv {
namespace {

constexpr std::size_t kPlainRows = 32;
constexpr std::size_t kSearchedRows = 1000;

// Ties go to the earlier one.
constexpr std::string_view kUsualDelimiters = ",\t;|\x01";
constexpr auto kOtherDelimiters =
    std::to_array<std::string_view>({" ",    ":",    "^",    "~",    "#",    "*", "!", "$", "%", "&",  "@", "\x02",
                                     "\x03", "\x1C", "\x1D", "\x1E", "\x1F", "§", "¦", "þ", "¬", "；", "，"});

std::string_view FirstLine(std::string_view text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  return line.substr(0, line.find('\r'));
}

std::size_t Occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; at += part.size()) ++count;
  return count;
}

// The usual delimiters that the line has outside quotes.
std::string UsualDelimitersIn(std::string_view line, char quote) {
  std::string found;
  bool quoted = false;
  for (const char c : line) {
    if (c == quote) quoted = !quoted;
    if (!quoted && !IsLetter(c) && kUsualDelimiters.contains(c) && !found.contains(c)) found += c;
  }
  return found;
}

// The short run of symbols, such as || or ~|~, that the first `part` in the text belongs to; else `part` itself.
std::string_view RunAround(std::string_view text, std::string_view part) {
  constexpr std::string_view kSymbols = "|~^:#*!$%&@";
  constexpr std::size_t kLongest = 4;
  if (!kSymbols.contains(part.front())) return part;
  const std::size_t at = text.find(part);
  const std::size_t start = text.find_last_not_of(kSymbols, at) + 1;
  const std::string_view run = text.substr(start, text.find_first_not_of(kSymbols, at) - start);
  // In 5%|$6 the signs belong to the values.
  const bool has_sign = run.find_first_of("%$#@*!:") != std::string_view::npos && run.front() != run.back();
  return run.size() <= kLongest && !has_sign ? run : part;
}

std::vector<std::string> CandidateDelimiters(std::string_view text, const Options& options) {
  if (options.delimiter) return {*options.delimiter};
  if (const std::optional<char> named = NamedDelimiter(FirstLine(text))) return {std::string(1, *named)};
  std::vector<std::string> candidates = {""};
  const auto add = [&](std::string_view delimiter, std::size_t least) {
    if (Occurrences(text, delimiter) < least || (delimiter == "#" && text.starts_with('#'))) return;
    const std::string_view run = RunAround(text, delimiter);
    const bool only_in_runs = Occurrences(text, run) * Occurrences(run, delimiter) == Occurrences(text, delimiter);
    if (!only_in_runs) candidates.emplace_back(delimiter);
    // Next to single bars, || is an empty cell.
    if ((only_in_runs || delimiter != "|") && !std::ranges::contains(candidates, run)) candidates.emplace_back(run);
  };
  for (const char& delimiter : kUsualDelimiters) add({&delimiter, 1}, 1);
  const std::size_t lines = std::max(Occurrences(text, "\n"), Occurrences(text, "\r"));
  for (const std::string_view delimiter : kOtherDelimiters) add(delimiter, std::min(lines, kSearchedRows) / 4 + 1);
  return candidates;
}

bool OpensCell(std::string_view text, char quote, std::string_view delimiter) {
  for (std::size_t at = 0; (at = text.find(quote, at)) != std::string_view::npos; ++at) {
    std::string_view before = text.substr(0, at);
    while (delimiter != " " && before.ends_with(' ')) before.remove_suffix(1);
    if (before.empty() || before.back() == '\n' || before.back() == '\r') return true;
    if (!delimiter.empty() && before.ends_with(delimiter)) return true;
  }
  return false;
}

// As MySQL and Redshift write a line break in a value. A path may end in a backslash too, but leaves its row whole.
bool EscapesLineBreak(std::string_view text, std::string_view delimiter) {
  if (!text.contains("\\\n")) return false;
  const std::vector<std::string_view> lines = Split(text, '\n');
  const auto count = [&](std::string_view line) { return Occurrences(line, delimiter); };
  const std::size_t most = std::ranges::max(lines | std::views::transform(count));
  const auto are_one_row = [&](std::string_view line, std::string_view next) {
    return line.ends_with('\\') && !next.empty() && count(line) + count(next) <= most;
  };
  return std::ranges::adjacent_find(lines, are_one_row) != lines.end();
}

bool MayEscape(std::string_view text, char quote, const std::string& delimiter) {
  if (quote == '\\' || delimiter == "\\") return false;
  if (text.contains(std::string{'\\', quote})) return true;
  return !delimiter.empty() && (text.contains('\\' + delimiter) || EscapesLineBreak(text, delimiter));
}

std::vector<Syntax> Candidates(std::string_view text, const Options& options) {
  std::vector<Syntax> candidates;
  for (const std::string& delimiter : CandidateDelimiters(text, options)) {
    std::string quotes(1, options.quote.value_or('"'));
    if (delimiter == quotes) continue;
    if (!options.quote && delimiter != "'" && OpensCell(text, '\'', delimiter)) quotes += '\'';
    if (!options.quote && (delimiter == "," || delimiter == ";") && OpensCell(text, '|', delimiter)) quotes += '|';
    if (!options.quote && delimiter == "\t" && OpensCell(text, '"', delimiter)) quotes += '\0';
    for (const char quote : quotes) {
      candidates.push_back({delimiter, quote});
      if (MayEscape(text, quote, delimiter)) candidates.push_back({delimiter, quote, '\\'});
      if (delimiter == " " && (text.contains("  ") || text.contains("\n ") || text.contains('\t'))) {
        candidates.push_back({.delimiter = delimiter, .quote = quote, .aligned = true});
      }
    }
  }
  return candidates;
}

}  // namespace

Syntax GuessSyntax(Text head, const Options& options) {
  const char quote = options.quote.value_or('"');
  return {options.delimiter.value_or(UsualDelimitersIn(FirstLine(head.bytes), quote).substr(0, 1)), quote};
}

std::optional<Reading> ReadPlainly(Text head, const Options& options) {
  Reading reading{GuessSyntax(head, options)};
  const std::string_view line = FirstLine(head.bytes);
  const std::string usual = UsualDelimitersIn(line, reading.syntax.quote);
  if (!options.delimiter && (usual.size() != 1 || RunAround(line, usual) != usual)) return std::nullopt;
  reading.top = ReadRows(head, reading.syntax, kPlainRows);
  const auto is_plain = [&](const Row& row) {
    return row.width() == reading.top.width && row.has_values() && row.is_well_quoted() && !row.inner_quote &&
           row.lines == 1 && !HasAlignedNumbers(row) && std::ranges::none_of(row.cells, [](const Cell& cell) {
             return !cell.quoted && (Trim(cell.text).starts_with('\'') || cell.text.ends_with('\\'));
           });
  };
  if (reading.top.rows.empty() || !std::ranges::all_of(reading.top.rows, is_plain)) return std::nullopt;
  return reading;
}

Reading SearchSyntax(Text head, const Options& options) {
  Reading best;
  double best_score = -1;
  for (Syntax& syntax : Candidates(head.bytes, options)) {
    Rows top = ReadRows(head, syntax, kSearchedRows);
    const double score = Score(syntax, top);
    if (score <= best_score) continue;
    best_score = score;
    best = {std::move(syntax), std::move(top)};
  }
  return best;
}

}  // namespace limno::classify::csv
