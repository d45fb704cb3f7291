#include "classify/csv/header_judge.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"

namespace limno::csv {
namespace {

constexpr std::size_t kLongestName = 150;

// Words that often end a column's name and are seldom a value.
constexpr std::string_view kNameWords =
    " account action address age alias amount answer attribute author brand category city class code color colour"
    " column comment comments company content country currency customer date definition department description"
    " destination domain email event field file filename firstname from gender group host id identifier image item key"
    " kind label lang language lastname level link locale location manufacturer message model name nom nombre note "
    "notes"
    " number organisation organization owner parent password path phone place position price product quantity question"
    " region role sku slug source state status street subject summary surname symbol tag tags target team term text "
    "time"
    " title to translation type unit url user username value version word year ";

bool IsUpper(char c) { return c >= 'A' && c <= 'Z'; }
bool IsLower(char c) { return c >= 'a' && c <= 'z'; }
bool IsNumeric(Shape shape) { return shape == Shape::kNumber || shape == Shape::kMoment || shape == Shape::kDigits; }

// The last word of first_name, First Name or firstName.
bool EndsWithNameWord(std::string_view text) {
  std::size_t start = text.size();
  for (; start > 0 && IsLetter(text[start - 1]); --start) {
    if (start < text.size() && IsUpper(text[start]) && IsLower(text[start - 1])) break;
  }
  return start < text.size() && kNameWords.contains(' ' + ToLower(text.substr(start)) + ' ');
}

// The ways in which a cell is written, as bits.
enum Trait : unsigned { kHasDigit, kStartsUpper, kHasLower, kHasSpace, kHasSymbol, kHasUnderscore, kNotAscii, kTraits };

unsigned TraitsOf(std::string_view text) {
  unsigned traits = IsUpper(text.front()) ? 1U << kStartsUpper : 0;
  for (const char c : text.substr(0, kLongestName)) {
    if (IsUpper(c)) continue;
    traits |= 1U << (IsLower(c)                             ? kHasLower
                     : IsDigit(c)                           ? kHasDigit
                     : c == ' '                             ? kHasSpace
                     : c == '_'                             ? kHasUnderscore
                     : static_cast<unsigned char>(c) > 0x7F ? kNotAscii
                                                            : kHasSymbol);
  }
  return traits;
}

bool IsYear(std::string_view text) { return text.size() == 4 && AllDigits(text) && text >= "1800" && text <= "2100"; }

}  // namespace

bool HaveSameValues(const Row& a, const Row& b) {
  for (std::size_t column = 0; column < std::min(a.width(), b.width()); ++column) {
    if (a.value(column) != b.value(column)) return false;
  }
  return true;
}

HeaderJudge::HeaderJudge(const Rows& top, std::size_t first) : rows_(top.rows) {
  for (const Row& row : rows_) {
    if (row.has_values() && row.width() == top.width) body_.push_back(&row);
  }
  for (std::size_t column = 0; column < top.width; ++column) columns_.push_back(Learn(column, first));
}

HeaderJudge::Column HeaderJudge::Learn(std::size_t column, std::size_t first) const {
  std::array<std::size_t, static_cast<std::size_t>(Shape::kAddress) + 1> counts{};
  std::size_t typed = 0;
  std::size_t text_above = 0;  // More names, perhaps.
  std::size_t text_among = 0;
  for (const Row* row : body_) {
    if (row <= &rows_[first]) continue;
    const Shape shape = row->shapes[column];
    if (shape == Shape::kText) ++(typed == 0 ? text_above : text_among);
    if (!IsTyped(shape)) continue;
    ++typed;
    ++counts[static_cast<std::size_t>(shape)];
  }
  if (typed + text_above == 0) return {};
  if (typed == 0 || typed < 3 * text_among || text_above > typed + 2) return {Shape::kText};
  const auto* most = std::ranges::max_element(counts);
  return {static_cast<Shape>(most - counts.begin()), *most * 20 >= typed * 19};
}

bool HeaderJudge::Recurs(std::size_t index, std::size_t column) const {
  const Row& row = rows_[index];
  const std::string_view value = row.value(column);
  // A header may stand again further down, above another table.
  return std::ranges::any_of(body_, [&](const Row* other) {
    return other > &row && other->value(column) == value && (row.width() == 1 || !HaveSameValues(*other, row));
  });
}

// Numbers that name columns: a run of years, or 0, 1, 2 after a blank.
bool HeaderJudge::CountsUp(std::size_t index) const {
  const Row& row = rows_[index];
  std::size_t years = 0;
  bool positions = row.width() > 2 && row.shapes[0] == Shape::kEmpty;
  for (std::size_t column = 0; column < std::min(row.width(), columns_.size()); ++column) {
    positions = positions && (column == 0 || row.value(column) == std::to_string(column - 1));
    if (row.shapes[column] != Shape::kNumber || positions) continue;
    if (!IsYear(row.value(column))) return false;
    const auto below =
        std::ranges::count_if(body_, [&](const Row* other) { return other > &row && IsYear(other->value(column)); });
    const auto all = std::ranges::count_if(
        body_, [&](const Row* other) { return other > &row && other->shapes[column] == Shape::kNumber; });
    if (below * 2 > all) return false;
    years += all > 0 ? 1 : 0;
  }
  return positions || years >= 2;
}

Contrast HeaderJudge::Compare(std::size_t index) const {
  const Row& row = rows_[index];
  const bool numbers_are_names = CountsUp(index);
  Contrast contrast;
  std::string_view first_name;
  for (std::size_t i = 0; i < std::min(row.width(), columns_.size()); ++i) {
    const auto [expected, pure] = columns_[i];
    const Shape shape = row.shapes[i];
    if (!IsTyped(expected) || shape < Shape::kText) continue;
    const bool alike =
        shape == expected || (IsNumeric(shape) && IsNumeric(expected) && !(pure && expected == Shape::kNumber));
    if (alike && !numbers_are_names) {
      ++contrast.values;
    } else if (!Recurs(index, i)) {
      if (contrast.names++ == 0) first_name = row.value(i);
      contrast.names_differ = contrast.names_differ || row.value(i) != first_name;
    }
  }
  return contrast;
}

Header HeaderJudge::Judge(std::size_t index) const {
  const Contrast contrast = Compare(index);
  if (contrast.is_header()) return Header::kPresent;
  if (contrast.values == 0) return JudgeText(index);
  // Some names are numbers, but the others leave no doubt.
  return contrast.names > 0 && contrast.names_differ ? Header::kPresent : Header::kAbsent;
}

// Above zero if the cell stands out from its column as a name would; below zero if it blends in.
int HeaderJudge::NameEvidence(std::size_t index, std::size_t column) const {
  const std::string_view name = rows_[index].value(column);
  if (Recurs(index, column)) return -4;
  const unsigned traits = TraitsOf(name);
  std::array<std::size_t, kTraits> differing{};
  std::set<std::string_view> distinct;
  std::size_t count = 0;
  std::size_t shortest = std::string_view::npos;
  std::size_t longest = 0;
  for (const Row* row : body_) {
    const std::string_view value = row->value(column);
    if (row <= &rows_[index] || value.empty() || value == name) continue;
    ++count;
    distinct.insert(value);
    shortest = std::min(shortest, value.size());
    longest = std::max(longest, value.size());
    const unsigned difference = traits ^ TraitsOf(value);
    for (unsigned trait = 0; trait < kTraits; ++trait) differing[trait] += difference >> trait & 1;
  }
  int evidence = EndsWithNameWord(name) ? 2 : 0;
  if (count == 0) return evidence + 1;
  const auto differs = [&](Trait trait) { return differing[trait] * 10 >= count * 9; };
  const auto has = [&](Trait trait) { return (traits >> trait & 1) != 0; };
  if (differs(kStartsUpper) || differs(kHasLower) || (has(kHasUnderscore) && differs(kHasUnderscore))) evidence += 2;
  for (const Trait trait : {kHasDigit, kHasSymbol, kNotAscii}) {
    if (differs(trait) && !has(trait)) evidence += trait == kHasDigit || count > 2 ? 2 : 0;
    if (has(trait) && differing[trait] * 2 < count) --evidence;
  }
  if (count > 2 && ((shortest == longest && name.size() != longest) || name.size() * 2 < shortest)) evidence += 2;
  if (count > 2 && differs(kHasSpace)) ++evidence;
  if (count > 4 && distinct.size() * 3 <= count) ++evidence;  // Its values recur, and it does not.
  return evidence;
}

Header HeaderJudge::JudgeText(std::size_t index) const {
  const Row& row = rows_[index];
  std::set<std::string_view> distinct;
  std::size_t unfit = 0;
  int evidence = 0;
  for (std::size_t column = 0; column < row.width(); ++column) {
    const std::string_view name = row.value(column);
    const bool has_values = column < columns_.size() && columns_[column].shape != Shape::kEmpty;
    if (name.empty()) {
      // Data frames leave the name of their index blank.
      unfit += has_values && column > 0 ? 1 : 0;
      evidence += column == 0 && has_values && IsTyped(columns_[0].shape) ? 1 : 0;
    } else if (row.shapes[column] != Shape::kText || name.size() > kLongestName || !distinct.insert(name).second) {
      ++unfit;
    } else {
      evidence += column < columns_.size() ? NameEvidence(index, column) : 0;
    }
  }
  if (distinct.empty() || unfit * 2 > distinct.size()) return Header::kAbsent;
  evidence -= 2 * static_cast<int>(unfit);
  const bool alone = body_.empty() || body_.back() <= &row;
  return evidence >= (alone ? 1 : 2) ? Header::kLikely : Header::kUnlikely;
}

}  // namespace limno::csv
