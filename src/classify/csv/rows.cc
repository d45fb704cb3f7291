#include "classify/csv/rows.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"

namespace limno::classify::csv {
namespace {

constexpr std::size_t kEnoughCells = 20'000;
constexpr std::size_t kLeastRows = 8;
constexpr std::size_t kMostRows = 20'000;  // With blank lines and comments.

// Wide rows weigh more, so that a table outweighs the notes above it. A width seen once weighs least.
std::size_t CommonWidth(std::span<const Row> rows) {
  std::map<std::size_t, double> counts;
  for (const Row& row : rows) {
    if (row.has_values() && row.width() > 1) ++counts[row.width()];
  }
  const auto weight = [&](std::size_t width) {
    return counts[width] == 1 ? 1 : (counts[width] - 0.75) * static_cast<double>(width);
  };
  double heaviest = 0;
  for (const auto& [width, count] : counts) heaviest = std::max(heaviest, weight(width));
  for (const Row& row : rows) {
    if (!row.has_values() || row.width() == 1) continue;
    const bool is_table = counts[row.width()] > 2 && row.width() > 2;
    if (weight(row.width()) >= (is_table ? heaviest / 2 : heaviest)) return row.width();
  }
  return 1;
}

// Unlike '#', these are taken for comments only above the table.
bool IsOpeningComment(std::string_view line) {
  return line.starts_with("// ") || line.starts_with("% ") || line.starts_with("%%") || Trim(line).starts_with("# ") ||
         NamedDelimiter(line);
}

// Other marks make comments of the first lines if no later line has the mark, and they do not all fit the table.
void MarkOpeningBlock(Rows& top, const Syntax& syntax) {
  constexpr std::string_view kMarks = "%;!@*/\\'";
  const std::string_view mark = top.rows.empty() ? "" : top.rows.front().text.substr(0, 1);
  if (mark.empty() || !kMarks.contains(mark) || syntax.delimiter.starts_with(mark) || mark[0] == syntax.quote) return;
  const auto is_marked = [&](const Row& row) { return row.text.starts_with(mark); };
  const auto end = std::ranges::find_if(top.rows, [&](const Row& row) { return !row.is_blank() && !is_marked(row); });
  const std::span block(top.rows.begin(), end);
  const std::span rest(end, top.rows.end());
  if (std::ranges::count_if(block, is_marked) < 2 || rest.empty() || std::ranges::any_of(rest, is_marked)) return;
  const std::size_t width = CommonWidth(rest);
  if (std::ranges::all_of(block, [&](const Row& row) { return row.is_blank() || row.width() == width; })) return;
  for (Row& row : block) row.is_comment = is_marked(row);
  top.width = width;
}

// Lines that start with '#' are data where they fit the table and are not just a block above it, as colours do.
void UnmarkData(Rows& top) {
  const auto first_plain = std::ranges::find_if(top.rows, &Row::has_values);
  const bool only_comments = first_plain == top.rows.end();
  const auto fits = [&](const Row& row) {
    if (!row.is_comment || !row.text.starts_with('#') || row.text.starts_with("##") || row.text.starts_with("# "))
      return false;
    return only_comments || row.width() == top.width;
  };
  if (!only_comments && std::none_of(first_plain, top.rows.end(), fits)) return;
  for (Row& row : top.rows) row.is_comment = row.is_comment && !fits(row);
  top.width = CommonWidth(top.rows);
}

}  // namespace

std::string_view Row::value(std::size_t column) const {
  constexpr std::string_view kByteOrderMark = "\uFEFF";  // Each of several joined files may start with one.
  const std::string_view text = column < width() ? cells[column].text : "";
  return Trim(text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
}

bool Row::is_mostly_typed() const {
  return has_values() && std::cmp_greater_equal(std::ranges::count_if(shapes, IsTyped) * 2, filled);
}

bool HasAlignedNumbers(const Row& row) {
  for (std::size_t column = 0; column < row.width(); ++column) {
    if (row.shapes[column] == Shape::kDigits && !row.cells[column].quoted && row.value(column).contains("  "))
      return true;
  }
  return false;
}

std::optional<char> NamedDelimiter(std::string_view line) {
  constexpr std::string_view kStart = "sep=";
  const bool names_one =
      line.size() == kStart.size() + 1 && line.starts_with(kStart) && line.back() > '\0' && line.back() != '"';
  return names_one ? std::optional(line.back()) : std::nullopt;
}

Rows ReadRows(Text head, const Syntax& syntax, std::size_t count) {
  Rows top;
  Scanner scanner(head, syntax);
  std::size_t cells = 0;
  std::size_t with_values = 0;
  for (Record record; with_values < count && top.rows.size() < kMostRows && scanner.Next(record);) {
    Row& row = top.rows.emplace_back(record);
    row.offset = std::exchange(top.end_offset, scanner.position());
    row.line = std::exchange(top.end_line, top.end_line + row.lines);
    row.shapes.reserve(row.width());
    for (const Cell& cell : row.cells) {
      if (row.shapes.emplace_back(ShapeOf(cell.text)) != Shape::kEmpty) ++row.filled;
    }
    row.is_comment =
        (row.text.starts_with('#') && syntax.delimiter != "#") || (with_values == 0 && IsOpeningComment(row.text));
    with_values += row.has_values() ? 1 : 0;
    cells += row.width();
    if (cells > kEnoughCells && (with_values >= kLeastRows || cells > kLeastRows * kEnoughCells)) break;
  }
  top.width = CommonWidth(top.rows);
  UnmarkData(top);
  MarkOpeningBlock(top, syntax);
  return top;
}

}  // namespace limno::classify::csv
