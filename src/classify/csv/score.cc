#include "classify/csv/score.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "classify/text/dates.h"

namespace limno::classify::csv {
namespace {

// How a kind of delimiter is judged. One that also occurs in ordinary text has to earn its place with typed cells.
struct Trust {
  double prior;
  double text_cell;     // Against 1 for a typed or quoted cell.
  double other_width;   // Of a row that has the delimiter, but not as often as most.
  double no_delimiter;  // Of a row without it.
  double other_start;   // If the first row is one of these.
};

constexpr Trust kUsual = {1.0, 0.8, 0.6, 0.3, 0.85};
constexpr Trust kRare = {0.85, 0.8, 0.3, 0.1, 0.7};
constexpr Trust kOrdinary = {0.8, 0.4, 0.3, 0.1, 0.7};
constexpr Trust kNoDelimiter = {1.0, 0.48, 1, 1, 1};

constexpr double kTitleWeight = 0.3;  // Of the rows above the first one of the common width.

bool IsOrdinary(std::string_view delimiter) {
  return delimiter.size() == 1 && std::string_view(" :#*!$%&@").contains(delimiter);
}

bool IsListOfNumbers(std::string_view text) { return text.find_first_not_of("0123456789,") == std::string_view::npos; }

// What a text cell holds that suggests a wrong split, as a factor.
double Tidiness(std::string_view text) {
  constexpr std::size_t kExamined = 400;
  double tidiness = text.starts_with('\'') || text.ends_with('\'') || text.ends_with('\\') ? 0.6 : 1;
  int depth = 0;
  for (std::size_t i = 0; i < std::min(text.size(), kExamined); ++i) {
    const char c = text[i];
    const bool punctuates = i + 1 < text.size() && text[i + 1] == ' ';
    if (c == '(' || c == '[' || c == '{') ++depth;
    if (c == ')' || c == ']' || c == '}') --depth;
    if (c == '\t' || c == '\x01') tidiness = std::min(tidiness, 0.2);
    if (depth > 0) continue;
    if (c == ',' || c == ';') tidiness = std::min(tidiness, punctuates ? 0.8 : 0.45);
    if (c == '|' || c == '"') tidiness = std::min(tidiness, 0.5);
  }
  return depth != 0 && text.size() <= kExamined ? std::min(tidiness, 0.35) : tidiness;
}

double CellScore(const Cell& cell, Shape shape, const Syntax& syntax, const Trust& trust) {
  const std::string_view text = Trim(cell.text);
  if (syntax.delimiter.empty()) {
    // A whole line that is one value, such as a timestamp, is not to be split.
    const bool may_be_list = shape == Shape::kDigits && !text.contains('(');
    const bool is_value = IsTyped(shape) && !may_be_list && !text.contains(',');
    if (cell.quoted || is_value) return 0.95;
    return trust.text_cell * Tidiness(text) * (text.contains("  ") ? 0.7 : 1);
  }
  if (cell.quoted) return 1;
  if (syntax.delimiter == " " && text.starts_with('(')) return trust.text_cell / 2;  // An aside, as in Up (2009).
  if (shape == Shape::kDigits) return text.contains(' ') ? trust.text_cell : 0.9;
  if (shape != Shape::kText) return 1;
  if (IsListOfNumbers(text)) return trust.text_cell * 0.9;
  const bool follows_punctuation = cell.text.starts_with(' ') && syntax.delimiter != "|" && syntax.delimiter != "\t";
  return trust.text_cell * Tidiness(text) * (follows_punctuation ? 0.85 : 1);
}

// Apostrophes and ditto marks can pair up across lines, each of which is a whole row by itself.
bool SwallowsRows(const Row& row, const Syntax& syntax) {
  if (syntax.delimiter != "\t" && (syntax.quote != '\'' || syntax.delimiter.empty())) return false;
  return std::cmp_equal(std::ranges::count(row.text, syntax.delimiter[0]), row.lines * (row.width() - 1));
}

double RowScore(const Row& row, const Syntax& syntax, const Trust& trust) {
  double sum = 0;
  bool has_tab = false;
  bool has_rival = false;
  for (const auto& [cell, shape] : std::views::zip(row.cells, row.shapes)) {
    if (shape == Shape::kEmpty) continue;
    sum += CellScore(cell, shape, syntax, trust);
    if (cell.quoted || shape != Shape::kText || IsListOfNumbers(cell.text)) continue;
    has_tab = has_tab || Trim(cell.text).contains('\t');
    const auto separates = [&](std::string_view mark) {
      return cell.text.contains(mark[0]) && !cell.text.contains(mark);
    };
    has_rival = has_rival || separates("; ") || (syntax.delimiter == "|" && separates(", "));
  }
  // Empty cells are no evidence, unless they come of splitting $5 or a run of spaces.
  double score = sum / static_cast<double>(IsOrdinary(syntax.delimiter) ? row.width() : row.filled);
  if (row.filled == 1 && row.width() == 2) score *= 0.65;  // The delimiter only ends the line.
  // Lists within a value use commas or bars, seldom semicolons, and hardly ever tabs.
  if (has_tab) score *= 0.35;
  if (has_rival) score *= 0.8;
  if (syntax.delimiter == "\t" && HasAlignedNumbers(row)) score *= 0.7;
  if (row.broken_quote) score *= 0.4;
  if (row.unclosed_quote) score *= 0.5;
  if (row.lines > 1 && SwallowsRows(row, syntax)) score *= 0.5;
  return score;
}

// price⏎1,5⏎2,25 is one column.
bool IsNamedColumnOfNumbers(std::span<const Row> rows) {
  return rows.size() > 1 && rows[0].shapes[0] == Shape::kText && Tidiness(rows[0].text) == 1 &&
         std::ranges::count(rows[0].text, ' ') < 4 &&
         std::ranges::all_of(
             rows.subspan(1), [](const Row& row) { return row.filled == 0 || row.shapes[0] == Shape::kNumber; });
}

// Such as a path, a hash or a user name, which nobody writes in a phrase.
bool IsToken(std::string_view text) {
  const std::size_t inner = text.find_first_of("_/.@", 1);
  return text.size() > 5 && std::ranges::any_of(text, IsLetter) &&
         (std::ranges::any_of(text, IsDigit) || inner < text.size() - 1);
}

// Whether the rows are all pairs that are hardly phrases: ann:Alba, or cat_1.jpg indoor.
bool ArePairs(const Syntax& syntax, const Rows& top) {
  constexpr std::size_t kLeastPairs = 5;
  std::size_t pairs = 0;
  std::size_t sure = 0;
  for (const Row& row : top.rows) {
    if (!row.has_values()) continue;
    if (row.width() != 2 || row.filled != 2) return false;
    ++pairs;
    const std::string_view second = row.cells[1].text;
    const bool is_sure = syntax.delimiter == " " ? IsToken(row.value(0)) || IsToken(second)
                                                 : !second.starts_with(' ') && ShapeOf(row.text) == Shape::kText;
    sure += is_sure ? 1 : 0;
  }
  return pairs >= kLeastPairs && sure * 10 >= pairs * 9;
}

// GO:0072⏎GO:0318 is one column of codes.
bool SplitsOffPrefix(const Rows& top) {
  if (top.width != 2 || top.rows.size() < 3) return false;
  return std::ranges::all_of(top.rows, [&](const Row& row) {
    return !row.has_values() || row.width() == 1 ||
           (row.shapes[0] == Shape::kText && row.value(0) == top.rows[1].value(0));
  });
}

// Whether the first colon of the rows is that of a time, as in a log.
bool SplitsTimes(const Rows& top) {
  constexpr std::size_t kSizeToMinutes = std::string_view("2024-01-02 03:04").size();
  const auto starts_with_time = [](const Row& row) {
    const std::optional<DateText> date = ReadDate(row.text.substr(0, kSizeToMinutes));
    return date && date->has_time;
  };
  return std::ranges::count_if(top.rows, starts_with_time) * 2 > std::ssize(top.rows);
}

Trust TrustIn(const Syntax& syntax, const Rows& top) {
  const std::string& delimiter = syntax.delimiter;
  if (delimiter.empty()) return kNoDelimiter;
  Trust trust = kRare;
  if (delimiter == "," || delimiter == ";" || delimiter.contains('|') || delimiter.front() == '\t' ||
      delimiter == "\x01")
    trust = kUsual;
  if (delimiter == "|") trust.prior = 0.95;
  if (IsOrdinary(delimiter)) {
    trust = kOrdinary;
    // Several rows with the same three or more parts are hardly chance.
    const auto fitting = std::ranges::count(top.rows, top.width, &Row::width);
    if (top.width > 2) trust.other_start = 0.85;
    if (top.width > 2 && fitting >= (top.width > 3 ? 2 : 3) &&
        fitting >= std::ranges::count_if(top.rows, &Row::has_values))
      trust.text_cell = 0.7;
    if (ArePairs(syntax, top)) trust.text_cell = 0.7;
    if (SplitsOffPrefix(top)) trust.prior = 0.5;
  }
  if (syntax.quote != '"' || syntax.escape != '\0' || syntax.aligned) trust.prior *= 0.999;
  return trust;
}

}  // namespace

double Score(const Syntax& syntax, const Rows& top) {
  if (syntax.delimiter.empty() && IsNamedColumnOfNumbers(top.rows)) return 0.99;
  if (!syntax.delimiter.empty() && top.width == 1) return 0;
  if (syntax.delimiter == ":" && SplitsTimes(top)) return 0;
  const Trust trust = TrustIn(syntax, top);
  double sum = 0;
  double weights = 0;
  double start = 1;
  bool in_table = false;
  for (const Row& row : top.rows) {
    if (!row.has_values()) continue;
    const bool fits = row.width() == top.width;
    if (weights == 0 && !fits) start = trust.other_start;
    in_table = in_table || fits;
    // A syntax that leaves lone cells above a small table must answer for each of them.
    const double weight = in_table || std::ssize(top.rows) < 2 * (&row - top.rows.data()) ? 1 : kTitleWeight;
    const double fit = fits ? 1 : row.width() > 1 ? trust.other_width : trust.no_delimiter;
    sum += weight * fit * RowScore(row, syntax, trust);
    weights += weight;
  }
  return weights == 0 ? 0 : trust.prior * start * sum / weights;
}

}  // namespace limno::classify::csv
