#include "classify/csv/preface.h"

#include <algorithm>

#include "classify/csv/header_judge.h"

namespace limno::classify::csv {
namespace {

bool HasTypedCell(const Row& row) { return std::ranges::any_of(row.shapes, IsTyped); }

std::size_t CountThroughLast(std::span<const Row> rows, auto is_wanted) {
  return std::find_if(rows.rbegin(), rows.rend(), is_wanted).base() - rows.begin();
}

// Whether it splits only where a sentence has a comma and a space.
bool IsSentence(const Row& row) {
  return row.width() > 1 && row.quoted_cells == 0 && row.value(0).contains(' ') &&
         std::ranges::all_of(std::span(row.cells).subspan(1),
                             [](const Cell& cell) { return cell.text.starts_with(' '); });
}

// The next rows that no gap divides.
std::span<const Row> NextBlock(std::span<const Row> rows) {
  const auto first = std::ranges::find_if(rows, &Row::has_values);
  return {first, std::find_if(first, rows.end(), [](const Row& row) { return row.filled == 0; })};
}

// Whether a block is titles or settings ("Station,Alba"), given the block that follows it after a gap.
bool IsPreface(const Rows& top, std::span<const Row> block, std::span<const Row> next) {
  const auto is_note = [&](const Row& row) {
    return row.is_comment || (row.filled <= 2 && !IsTyped(row.shapes[0])) || (IsSentence(row) && !IsSentence(next[0]));
  };
  if (next.empty() || top.width == 1 || !std::ranges::all_of(block, is_note)) return false;
  if (std::ranges::any_of(next, [](const Row& row) { return row.filled > 2; }) ||
      (IsSentence(block[0]) && !IsSentence(next[0]))) {
    return block.size() <= kRowsOfProof || block.size() < next.size() || next[0].width() > block.back().width();
  }
  // Above a table of two columns, they show by being unlike it.
  if (block.size() < 2 || next.size() <= block.size()) return false;
  const std::size_t first = next.data() - top.rows.data();
  if (HeaderJudge(top, first).Judge(first) == Header::kPresent) return true;
  const bool is_title_and_header =
      block.back().filled == 2 && !HasTypedCell(block.back()) && std::ranges::count(block, 2, &Row::filled) == 1;
  if (IsTyped(next[0].shapes[0])) return !is_title_and_header;
  const auto is_unlike = [&](const Row& row) {
    return row.filled == 2 && HasTypedCell(row) &&
           std::ranges::none_of(next, [&](const Row& other) { return other.shapes == row.shapes; });
  };
  return block.size() > 2 && block.size() <= 2 * kRowsOfProof && std::ranges::any_of(block.subspan(1), is_unlike);
}

// Returns the first row below the blocks that precede the table.
std::size_t SkipBlocks(const Rows& top) {
  constexpr std::size_t kMostBlocks = 8;
  const std::span<const Row> rows = top.rows;
  std::span<const Row> block = NextBlock(rows);
  std::size_t skipped = 0;
  for (std::size_t count = 0; count < kMostBlocks; ++count) {
    const std::span<const Row> next = NextBlock({block.end(), rows.end()});
    if (!IsPreface(top, block, next)) break;
    skipped = block.end() - rows.begin();
    block = next;
  }
  return skipped;
}

// Returns the first row below the sentences that split into more cells than any row of typed values has.
std::size_t SkipWideProse(const Rows& top, const Syntax& syntax) {
  const std::span<const Row> rows = top.rows;
  const auto is_wide = [&](const Row& row) { return row.has_values() && row.filled > top.width; };
  const auto is_data = [&](const Row& row) { return row.width() == top.width && row.is_mostly_typed(); };
  const auto data =
      std::ranges::adjacent_find(rows, [&](const Row& a, const Row& b) { return is_data(a) && is_data(b); });
  if (data == rows.end()) return 0;
  if (std::any_of(data, rows.end(), [&](const Row& row) { return is_wide(row) && row.is_mostly_typed(); })) return 0;

  const auto is_prose = [&](const Row& row) {
    // As "New York 8" does below "city n".
    const bool ends_as_data = rows.front().width() == top.width && IsTyped(row.shapes.back());
    if (!is_wide(row) || row.is_mostly_typed() || ends_as_data) return false;
    return syntax.delimiter == " " || (IsSentence(row) && !data->cells.back().text.starts_with(' '));
  };
  return CountThroughLast({rows.begin(), data}, is_prose);
}

bool IsSetting(const Row& row) {
  return row.filled == 2 && row.shapes[0] == Shape::kText && row.shapes[1] != Shape::kEmpty;
}

bool IsLabelledSetting(const Row& row) {
  return IsSetting(row) && row.value(0).ends_with(':') && !row.value(1).ends_with(':');
}

// The first rows, as far as they are titles or such settings. Empty unless there are several of the settings.
std::span<const Row> OpeningSettings(std::span<const Row> rows, bool (*is_setting)(const Row&)) {
  const auto is_other = [&](const Row& row) { return row.has_values() && row.filled > 1 && !is_setting(row); };
  const std::span<const Row> opening(rows.begin(), std::ranges::find_if(rows, is_other));
  return rows.first(std::ranges::count_if(opening, is_setting) > 1 ? opening.size() : 0);
}

// Returns the first row below settings such as "Site:,Alba", which need no gap to set them apart.
std::size_t SkipLabelledSettings(std::span<const Row> rows) {
  const std::span<const Row> opening = OpeningSettings(rows, IsLabelledSetting);
  const std::span<const Row> table = rows.subspan(opening.size());
  return table.empty() || std::ranges::any_of(table, IsLabelledSetting) ? 0
                                                                        : CountThroughLast(opening, IsLabelledSetting);
}

// Returns the row of names that follows settings, if it is fuller than they are and has typed values below it.
std::size_t SkipSettingsAboveNames(const Rows& top) {
  const std::size_t settings = OpeningSettings(top.rows, IsSetting).size();
  const std::span<const Row> table = std::span(top.rows).subspan(settings);
  if (settings == 0 || table.size() <= settings) return 0;
  const bool has_names = table[0].width() == top.width && table[0].filled > 2 && !HasTypedCell(table[0]);
  return has_names && table[1].filled > 2 && table[1].is_mostly_typed() && table[2].is_mostly_typed() ? settings : 0;
}

}  // namespace

std::size_t SkipPreface(const Rows& top, const Syntax& syntax) {
  return std::max(
      {SkipBlocks(top), SkipWideProse(top, syntax), SkipLabelledSettings(top.rows), SkipSettingsAboveNames(top)});
}

}  // namespace limno::classify::csv
