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

constexpr Trust kUsual = {.prior = 1, .text_cell = 0.8, .other_width = 0.6, .no_delimiter = 0.3, .other_start = 0.85};
constexpr Trust kRare = {.prior = 0.85, .text_cell = 0.8, .other_width = 0.3, .no_delimiter = 0.1, .other_start = 0.7};
constexpr Trust kOrdinary = {
    .prior = 0.8, .text_cell = 0.4, .other_width = 0.3, .no_delimiter = 0.1, .other_start = 0.7};
constexpr Trust kNoDelimiter = {.prior = 1, .text_cell = 0.48, .other_width = 1, .no_delimiter = 1, .other_start = 1};

// Changes to that trust.
constexpr double kPriorOfBar = 0.95;  // It also divides lists within a value.
constexpr double kPriorOfPrefixMark = 0.5;
constexpr double kTextCellOfEvenRows = 0.7;
constexpr double kRarerSyntax = 0.999;  // Only breaks ties.

// The tidiness of a text cell that holds a sign of a wrong split. The lowest counts.
constexpr double kInnerTab = 0.2;
constexpr double kTornBracket = 0.35;
constexpr double kInnerDelimiter = 0.45;
constexpr double kInnerBarOrQuote = 0.5;
constexpr double kQuoteOrEscapeAtEdge = 0.6;
constexpr double kPunctuation = 0.8;

// Scores of cells, and factors on them.
constexpr double kWholeLineValue = 0.95;
constexpr double kPunctuatedDigits = 0.9;
constexpr double kListOfNumbers = 0.9;
constexpr double kAfterPunctuation = 0.85;
constexpr double kRunOfSpaces = 0.7;
constexpr double kAside = 0.5;

// Factors on a row's score.
constexpr double kRivalDelimiter = 0.8;
constexpr double kAlignedNumbers = 0.7;
constexpr double kDelimiterOnlyEndsLine = 0.65;
constexpr double kUnclosedQuote = 0.5;
constexpr double kSwallowedRows = 0.5;
constexpr double kBrokenQuote = 0.4;
constexpr double kTabInValue = 0.35;

constexpr double kTitleWeight = 0.3;  // Of the rows above the first one of the common width.
constexpr double kNamedColumnOfNumbers = 0.99;

bool IsOrdinary(std::string_view delimiter) {
  return delimiter.size() == 1 && std::string_view(" :#*!$%&@").contains(delimiter);
}

bool IsListOfNumbers(std::string_view text) { return text.find_first_not_of("0123456789,") == std::string_view::npos; }

// What a text cell holds that suggests a wrong split, as a factor.
double Tidiness(std::string_view text) {
  constexpr std::size_t kExamined = 400;
  double tidiness = text.starts_with('\'') || text.ends_with('\'') || text.ends_with('\\') ? kQuoteOrEscapeAtEdge : 1;
  int depth = 0;
  for (std::size_t i = 0; i < std::min(text.size(), kExamined); ++i) {
    const char c = text[i];
    const bool punctuates = i + 1 < text.size() && text[i + 1] == ' ';
    if (c == '(' || c == '[' || c == '{') ++depth;
    if (c == ')' || c == ']' || c == '}') --depth;
    if (c == '\t' || c == '\x01') tidiness = std::min(tidiness, kInnerTab);
    if (depth > 0) continue;
    if (c == ',' || c == ';') tidiness = std::min(tidiness, punctuates ? kPunctuation : kInnerDelimiter);
    if (c == '|' || c == '"') tidiness = std::min(tidiness, kInnerBarOrQuote);
  }
  return depth != 0 && text.size() <= kExamined ? std::min(tidiness, kTornBracket) : tidiness;
}

double CellScore(const Cell& cell, Shape shape, const Syntax& syntax, const Trust& trust) {
  const std::string_view text = Trim(cell.text);
  if (syntax.delimiter.empty()) {
    // A whole line that is one value, such as a timestamp, is not to be split.
    const bool may_be_list = shape == Shape::kDigits && !text.contains('(');
    const bool is_value = IsTyped(shape) && !may_be_list && !text.contains(',');
    if (cell.quoted || is_value) return kWholeLineValue;
    return trust.text_cell * Tidiness(text) * (text.contains("  ") ? kRunOfSpaces : 1);
  }
  if (cell.quoted) return 1;
  if (syntax.delimiter == " " && text.starts_with('(')) return trust.text_cell * kAside;  // As in Up (2009).
  if (shape == Shape::kDigits) return text.contains(' ') ? trust.text_cell : kPunctuatedDigits;
  if (shape != Shape::kText) return 1;
  if (IsListOfNumbers(text)) return trust.text_cell * kListOfNumbers;
  const bool follows_punctuation = cell.text.starts_with(' ') && syntax.delimiter != "|" && syntax.delimiter != "\t";
  return trust.text_cell * Tidiness(text) * (follows_punctuation ? kAfterPunctuation : 1);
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
  if (row.filled == 1 && row.width() == 2) score *= kDelimiterOnlyEndsLine;
  // Lists within a value use commas or bars, seldom semicolons, and hardly ever tabs.
  if (has_tab) score *= kTabInValue;
  if (has_rival) score *= kRivalDelimiter;
  if (syntax.delimiter == "\t" && HasAlignedNumbers(row)) score *= kAlignedNumbers;
  if (row.broken_quote) score *= kBrokenQuote;
  if (row.unclosed_quote) score *= kUnclosedQuote;
  if (row.lines > 1 && SwallowsRows(row, syntax)) score *= kSwallowedRows;
  return score;
}

// price⏎1,5⏎2,25 is one column.
bool IsNamedColumnOfNumbers(std::span<const Row> rows) {
  constexpr std::ptrdiff_t kMostWordsOfName = 4;
  return rows.size() > 1 && rows[0].shapes[0] == Shape::kText && Tidiness(rows[0].text) == 1 &&
         std::ranges::count(rows[0].text, ' ') < kMostWordsOfName &&
         std::ranges::all_of(
             rows.subspan(1), [](const Row& row) { return row.filled == 0 || row.shapes[0] == Shape::kNumber; });
}

// Such as a path, a hash or a user name, which nobody writes in a phrase.
bool IsToken(std::string_view text) {
  constexpr std::size_t kShortestToken = 6;
  const std::size_t inner = text.find_first_of("_/.@", 1);
  return text.size() >= kShortestToken && std::ranges::any_of(text, IsLetter) &&
         (std::ranges::any_of(text, IsDigit) || inner < text.size() - 1);
}

// Whether the rows are all pairs that are hardly phrases: ann:Alba, or cat_1.jpg indoor.
bool ArePairs(const Syntax& syntax, const Rows& top) {
  constexpr std::size_t kLeastPairs = 5;
  constexpr std::size_t kLeastSurePercent = 90;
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
  return pairs >= kLeastPairs && sure * 100 >= pairs * kLeastSurePercent;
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

// Several rows with the same three or more parts are hardly chance.
bool SplitsEvenly(const Rows& top) {
  const auto fitting = std::ranges::count(top.rows, top.width, &Row::width);
  const std::ptrdiff_t least_rows = top.width > 3 ? 2 : 3;
  return top.width > 2 && fitting >= least_rows && fitting >= std::ranges::count_if(top.rows, &Row::has_values);
}

// Whether the lone cells at the top outnumber the rows of words that split: they are then a column, and no title.
bool StartsWithList(const Rows& top) {
  std::size_t lone = 0;
  std::size_t split = 0;
  for (const Row& row : top.rows) {
    if (!row.has_values()) continue;
    if (row.width() > 1 && std::ranges::any_of(row.shapes, IsTyped)) return false;
    if (row.width() > 1) ++split;
    if (split == 0) ++lone;
  }
  return lone > split;
}

Trust TrustIn(const Syntax& syntax, const Rows& top) {
  const std::string& delimiter = syntax.delimiter;
  if (delimiter.empty()) return kNoDelimiter;
  Trust trust = kRare;
  if (delimiter == "," || delimiter == ";" || delimiter.contains('|') || delimiter.front() == '\t' ||
      delimiter == "\x01")
    trust = kUsual;
  if (delimiter == "|") trust.prior = kPriorOfBar;
  if (IsOrdinary(delimiter)) {
    trust = kOrdinary;
    if (top.width > 2) trust.other_start = kUsual.other_start;
    if (SplitsEvenly(top) || ArePairs(syntax, top)) trust.text_cell = kTextCellOfEvenRows;
    if (SplitsOffPrefix(top)) trust.prior = kPriorOfPrefixMark;
  }
  if (syntax.quote != '"' || syntax.escape != '\0' || syntax.aligned) trust.prior *= kRarerSyntax;
  return trust;
}

}  // namespace

double Score(const Syntax& syntax, const Rows& top) {
  if (syntax.delimiter.empty() && IsNamedColumnOfNumbers(top.rows)) return kNamedColumnOfNumbers;
  if (!syntax.delimiter.empty() && top.width == 1) return 0;
  if (syntax.delimiter == ":" && SplitsTimes(top)) return 0;
  const Trust trust = TrustIn(syntax, top);
  const double title_weight = StartsWithList(top) ? 1 : kTitleWeight;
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
    const double weight = in_table || std::ssize(top.rows) < 2 * (&row - top.rows.data()) ? 1 : title_weight;
    const double fit = fits ? 1 : row.width() > 1 ? trust.other_width : trust.no_delimiter;
    sum += weight * fit * RowScore(row, syntax, trust);
    weights += weight;
  }
  return weights == 0 ? 0 : trust.prior * start * sum / weights;
}

}  // namespace limno::classify::csv
