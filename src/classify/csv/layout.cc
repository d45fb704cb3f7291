#include "classify/csv/layout.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "classify/csv/escapes.h"
#include "classify/csv/settings.h"
#include "classify/csv/table_start.h"

namespace limno::classify::csv {
namespace {

constexpr std::size_t kMostHeaderRows = 5;

// A line of dashes under a header.
bool IsRule(const Row& row) {
  return row.text.contains("---") && row.text.find_first_not_of("-+,;| \t") == std::string_view::npos;
}

// Whether the cell beyond the table's width comes of a comma in text that lacks its quotes.
bool ContinuesSentence(const Row& row, std::size_t width) {
  return row.shape(width) == Shape::kText && row.cells[width].text.starts_with(' ') &&
         !row.cells[width - 1].text.starts_with(' ');
}

// Whether a column of this name would tell rows apart.
bool NamesKey(std::string_view label) {
  constexpr std::string_view kKeys = " # n no nr num number index idx row rank key code name label ";
  const std::string name = ToLower(label);
  return name.ends_with("id") || name.ends_with("name") || kKeys.contains(' ' + name + ' ');
}

bool HasGapsOrRepeats(const Row& row) {
  std::set<std::string_view> names;
  for (std::size_t column = 0; column < row.width(); ++column) {
    if (!row.value(column).empty()) names.insert(row.value(column));
  }
  return names.size() < row.width();
}

// Below a header of several rows, data frames name their index in a row of its own, where the others are blank.
bool NamesIndex(std::span<const Row* const> header, const Row& row) {
  if (header.size() < 2 || row.filled == row.width()) return false;
  for (std::size_t column = 0; column < row.filled; ++column) {
    if (row.shapes[column] != Shape::kText || header.back()->shape(column) != Shape::kEmpty) return false;
  }
  return header.front()->shape(row.filled - 1) == Shape::kEmpty;
}

// How many of the delimiters between unquoted values have a space beside them.
struct SpaceTally {
  void Add(const Row& row) {
    for (std::size_t column = 0; column < row.width(); ++column) {
      const Cell& cell = row.cells[column];
      if (cell.quoted || row.shapes[column] == Shape::kEmpty) continue;
      if (column > 0) ++(cell.text.starts_with(' ') ? spaced_after : tight_after);
      if (column + 1 < row.width()) ++(cell.text.ends_with(' ') ? spaced_before : tight_before);
    }
  }

  std::size_t spaced_after = 0;
  std::size_t tight_after = 0;
  std::size_t spaced_before = 0;
  std::size_t tight_before = 0;
};

class LayoutFinder {
 public:
  LayoutFinder(const Reading& reading, const HeaderJudge& judge)
      : syntax_(reading.syntax), top_(reading.top), rows_(top_.rows), judge_(judge) {}

  [[nodiscard]] Layout Find(std::size_t start, Header header) const {
    Layout layout{.header = header};

    std::vector<const Row*> header_rows;
    std::size_t body = start;
    if (IsNamed(layout.header)) {
      const Row& names = rows_[start];
      header_rows = {&names};
      body = ExtendHeader(header_rows, start + 1);
      if (start > 0 && GroupsColumns(rows_[start - 1], names)) header_rows.insert(header_rows.begin(), &rows_[--start]);
      for (const Row* row : header_rows) {
        std::vector<std::string>& spelled = layout.header_rows.emplace_back();
        for (const Cell& cell : row->cells) spelled.emplace_back(cell.text);
      }
    }
    layout.width = Width(header_rows, body);
    if (layout.header == Header::kUnlikely) header_rows = {&rows_[start]};
    Label(header_rows, body, layout);

    layout.spacing = Spacing(header_rows, body);
    layout.title_lines = rows_[start].line;
    layout.header_lines = (body < rows_.size() ? rows_[body].line : top_.end_line) - layout.title_lines;
    layout.body_offset = body < rows_.size() ? rows_[body].offset : top_.end_offset;
    layout.has_title = std::ranges::any_of(rows_.first(start), &Row::has_values);
    layout.has_comments =
        std::ranges::any_of(rows_.first(start), [](const Row& row) { return row.text.starts_with('#'); });
    return layout;
  }

 private:
  // Whether the row holds more names or units for the header above it.
  [[nodiscard]] bool ContinuesHeader(const Row& above, std::size_t index) const {
    const Row& row = rows_[index];
    if (top_.width > 1 && HaveSameValues(above, row)) return index + 1 < rows_.size();
    const Contrast contrast = judge_.Compare(index);
    if (contrast.values > 0 || row.width() * 2 <= top_.width || top_.width == 1) return false;
    std::size_t under_gaps = 0;
    std::size_t units = 0;
    for (std::size_t column = 0; column < row.width(); ++column) {
      const std::string_view text = row.value(column);
      under_gaps += row.shapes[column] == Shape::kText && above.value(column).empty() && column > 0 ? 1 : 0;
      units += text.starts_with('(') || text.starts_with('[') || text.starts_with('#') ? 1 : 0;
    }
    const bool starts_empty = row.shapes[0] == Shape::kEmpty;
    if (contrast.names == 0) return starts_empty && under_gaps >= 2 && std::ranges::none_of(row.shapes, IsTyped);
    if (units == row.filled) return true;
    if (contrast.names == 1) return row.filled > 1 ? under_gaps > 0 : starts_empty && top_.width > 2;
    return contrast.names == row.filled || under_gaps > 0 ||
           (contrast.names_differ && (contrast.names * 2 >= row.filled || HasGapsOrRepeats(above)));
  }

  // Adds the further rows of a header, and returns the first row of data.
  std::size_t ExtendHeader(std::vector<const Row*>& header, std::size_t body) const {
    if (top_.width == 1) return body;  // Here a blank line is a missing value.
    for (std::size_t index = body; index < rows_.size(); ++index) {
      const Row& row = rows_[index];
      if (row.is_blank() || row.is_comment || IsRule(row)) {
        if (index == body) ++body;
      } else if (row.filled > 0) {
        if (header.size() == kMostHeaderRows) break;
        if (!NamesIndex(header, row) && !ContinuesHeader(*header.back(), index)) break;
        header.push_back(&row);
        body = index + 1;
      }
    }
    return body;
  }

  // Whether `above` names groups of columns that `names` alone does not tell apart.
  [[nodiscard]] bool GroupsColumns(const Row& above, const Row& names) const {
    return above.has_values() && above.filled > 1 && above.width() == names.width() && HasGapsOrRepeats(names);
  }

  [[nodiscard]] bool EndsRowsWithSpace(std::size_t body) const {
    return syntax_.delimiter == " " && top_.width > 1 && std::ranges::all_of(rows_.subspan(body), [&](const Row& row) {
             return !row.has_values() || row.shape(top_.width - 1) == Shape::kEmpty;
           });
  }

  [[nodiscard]] std::size_t Width(std::span<const Row* const> header, std::size_t body) const {
    const auto used_width = [](const Row& row) {
      std::size_t width = row.width();
      while (width > 0 && row.shapes[width - 1] == Shape::kEmpty) --width;
      return width;
    };
    std::size_t named = 0;
    std::size_t header_width = 0;
    for (const Row* row : header) {
      named = std::max(named, used_width(*row));
      header_width = std::max(header_width, row->width());
    }
    // A delimiter that ends only the header, or only the rows, makes no column. Nor does one faulty row.
    const std::size_t usual = top_.width - (EndsRowsWithSpace(body) ? 1 : 0);
    const std::size_t width = header.empty() ? usual : std::max(named, std::min(header_width, usual));
    std::size_t count = 0;
    std::size_t longer = 0;
    std::size_t broken_sentences = 0;
    std::size_t longest = width;
    for (const Row& row : rows_.subspan(body)) {
      if (!row.has_values()) continue;
      ++count;
      longer += used_width(row) > width ? 1 : 0;
      longest = std::max(longest, used_width(row));
      broken_sentences += ContinuesSentence(row, width) ? 1 : 0;
    }
    if (header.empty()) return longer * 10 > count ? longest : width;
    return (longer - broken_sentences) * 4 > count * 3 ? std::max(width, usual) : width;
  }

  [[nodiscard]] std::string_view Spacing(std::span<const Row* const> header, std::size_t body) const {
    constexpr std::size_t kProofWithoutHeader = 4;
    SpaceTally values;
    for (const Row& row : rows_.subspan(body)) {
      if (row.has_values()) values.Add(row);
    }
    SpaceTally names;
    if (!header.empty()) names.Add(*header.back());
    const bool names_are_spaced = names.spaced_after > 0 && names.tight_after == 0;
    if (values.tight_after > 0 || values.spaced_after < (names_are_spaced ? 1 : kProofWithoutHeader)) return "";
    return values.spaced_before > values.tight_before ? kSpaceAround : kSpaceAfter;
  }

  // R writes no name for its column of row names, which are all distinct: 1, 2, 3, ... unless they were set.
  [[nodiscard]] bool StartsWithRowNames(const Row& names, std::size_t body, std::size_t width) const {
    if (names.width() + 1 != width || body == rows_.size()) return false;
    if (names.quoted_cells == names.width() && rows_[body].cells[0].quoted) return true;
    std::set<std::string_view> distinct;
    bool are_counted = true;
    bool are_words = true;
    for (const Row& row : rows_.subspan(body)) {
      if (!row.has_values()) continue;
      if (row.width() != width || !distinct.insert(row.value(0)).second) return false;
      are_counted = are_counted && row.value(0) == std::to_string(distinct.size());
      are_words = are_words && row.shapes[0] == Shape::kText && row.shapes[1] != Shape::kText;
    }
    // Under id,name the numbers are the ids, and under name,age the words are the names.
    return distinct.size() > 1 && (are_counted || are_words) && !NamesKey(names.value(0));
  }

  void Label(std::span<const Row* const> header, std::size_t body, Layout& layout) const {
    if (header.empty()) return;
    layout.labels.resize(layout.width);
    for (const Row* row : header) {
      std::string part;
      for (std::size_t column = 0; column < std::min(row->width(), layout.width); ++column) {
        // A merged cell of a spreadsheet stands above several names.
        const bool merged = row != header.back() && row->value(column).empty() && !header.back()->value(column).empty();
        if (!merged) part = Trim(Unescape(row->cells[column], syntax_));
        if (column == 0 && row->is_comment && part.starts_with('#') && part != "#")
          part.erase(0, part.find_first_not_of("# "));
        std::string& label = layout.labels[column];
        if (!part.empty() && part != label) label += label.empty() ? part : ' ' + part;
      }
    }
    const Row& names = *header.back();
    if (!IsNamed(layout.header)) return;
    layout.has_row_names = StartsWithRowNames(names, body, layout.width);
    layout.lacks_names = names.width() < layout.width && !layout.has_row_names;
    if (!layout.has_row_names) return;
    layout.labels.pop_back();
    layout.labels.insert(layout.labels.begin(), "row_name");
  }

  const Syntax& syntax_;
  const Rows& top_;
  std::span<const Row> rows_;
  const HeaderJudge& judge_;
};

}  // namespace

Layout FindLayout(const Reading& reading, std::optional<bool> has_header) {
  const TableStart start = FindTableStart(reading);
  const Header header = !has_header ? start.header : *has_header ? Header::kPresent : Header::kAbsent;
  return LayoutFinder(reading, start.judge).Find(start.index, header);
}

}  // namespace limno::classify::csv
