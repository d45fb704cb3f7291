#include "classify/csv/table_start.h"

#include <algorithm>

#include "classify/csv/preface.h"

namespace limno::classify::csv {
namespace {

constexpr std::size_t kMostNoteRows = 200;

// Whether the row is all names, and the rows right below it have values under these names only.
bool HeadsNarrowTable(std::span<const Row> rows) {
  const Row& names = rows.front();
  if (names.filled < 3 || rows.size() <= kRowsOfProof || std::ranges::any_of(names.shapes, IsTyped)) return false;
  return rows[1].filled + 1 >= names.filled && std::ranges::all_of(rows.subspan(1, kRowsOfProof), [&](const Row& row) {
           if (!row.has_values() || row.width() != names.width()) return false;
           return std::ranges::equal(row.shapes, names.shapes, [](Shape value, Shape name) {
             return value == Shape::kEmpty || name != Shape::kEmpty;
           });
         });
}

// Such as # or #-----.
bool IsDecoration(const Row& row) { return row.text.find_first_not_of("#-=*_ \t") == std::string_view::npos; }

// Whether a line above a single column is more of a title or a setting than a name.
bool IsCaption(const Row& row) {
  return std::ranges::count(row.value(0), ' ') > 1 || row.text.contains(':') || row.text.contains('=');
}

// Starts from the first row that is well filled, then looks below it for a better header and above it for sparse rows.
class StartFinder {
 public:
  StartFinder(const Rows& top, const Syntax& syntax)
      : top_(top),
        rows_(top.rows),
        width_(top.width),
        most_filled_(MostFilled()),
        preface_end_(SkipPreface(top, syntax)),
        first_(FirstCandidate()),
        judge_(top, first_) {}

  TableStart Find() && {
    std::size_t start = SkipNotes();
    Header header = judge_.Judge(start);
    if (header != Header::kPresent && start > 0) {
      if (header == Header::kAbsent) judge_ = HeaderJudge(top_, start - 1);  // So that it learns from this row too.
      start = TakeInRowsAbove(start, header);
      header = judge_.Judge(start);
    }
    return {start, header, std::move(judge_)};
  }

 private:
  // The best first row so far, and what has followed it.
  struct Candidate {
    std::size_t index;
    Contrast contrast;
    std::size_t data_rows = 0;
    std::size_t full_rows = 0;
  };

  [[nodiscard]] bool Fits(const Row& row) const { return row.width() == width_; }
  [[nodiscard]] bool IsWellFilled(const Row& row) const { return row.has_values() && row.filled * 2 > most_filled_; }

  [[nodiscard]] std::size_t MostFilled() const {
    std::size_t most = 0;
    for (const Row& row : rows_) most = std::max(most, row.has_values() && Fits(row) ? row.filled : 0);
    return most;
  }

  [[nodiscard]] std::size_t FirstCandidate() const {
    for (std::size_t index = preface_end_; index < rows_.size(); ++index) {
      const Row& row = rows_[index];
      if (IsWellFilled(row) || (row.has_values() && Fits(row) && HeadsNarrowTable(rows_.subspan(index)))) return index;
    }
    return std::ranges::find_if(rows_, &Row::has_values) - rows_.begin();
  }

  // Whether the row is surely names, and not just data with a word where a number belongs.
  [[nodiscard]] bool IsConvincing(std::size_t index, const Contrast& contrast) const {
    if (contrast.names <= 3 * contrast.values) return false;
    return contrast.names_differ || contrast.names == rows_[index].filled || judge_.JudgeText(index) == Header::kLikely;
  }

  // Whether the rows change to the table's width here, and keep it. In a list of ragged rows they do not.
  [[nodiscard]] bool IsFirstOfItsWidth(std::size_t index) const {
    const auto fits = [&](const Row& row) { return row.has_values() && Fits(row); };
    const auto below = rows_.subspan(index + 1, std::min(kRowsOfProof, rows_.size() - index - 1));
    return std::ranges::none_of(rows_.subspan(first_, index - first_), fits) && !below.empty() &&
           std::ranges::all_of(below, [&](const Row& row) { return !row.has_values() || Fits(row); });
  }

  [[nodiscard]] bool IsBetterHeader(std::size_t index, const Contrast& contrast, const Candidate& best) const {
    const Row& row = rows_[index];
    const Row& rival = rows_[best.index];
    const Row& above = rows_[index - 1];
    if (!IsWellFilled(row) || HaveSameValues(row, rival)) return false;
    const bool set_apart = above.filled < std::min<std::size_t>(2, most_filled_);
    const bool wider = Fits(row) && (!Fits(rival) || row.filled * 3 >= rival.filled * 4);
    if (IsConvincing(index, contrast)) {
      if (row.filled < std::min(rival.filled, most_filled_)) return false;
      const bool rival_is_names = best.contrast.names > 0 && best.contrast.values == 0;
      // Settings stand beside their names, or in a row below them.
      const bool ends_settings =
          width_ == 1 ? IsCaption(rival)
                      : index > first_ + 1 && (width_ == 2 || (above.is_mostly_typed() && contrast.names_differ));
      return set_apart || (best.data_rows == 0 && (wider || !rival_is_names || ends_settings));
    }
    // Among text only the outline of the rows tells.
    if (contrast.values > 0 || best.data_rows > 0 || (best.full_rows > 0 && !(Fits(rival) && wider))) return false;
    if (!Fits(rival) && !IsFirstOfItsWidth(index)) return false;
    if (!(wider || (set_apart && width_ == 1)) || judge_.Judge(index) != Header::kLikely) return false;
    return !IsNamed(judge_.Judge(best.index)) || (set_apart && (wider || rival.text.contains(' '))) ||
           rival.width() < row.width();
  }

  // Counts a row that follows the candidate, and tells whether the candidate has now proved to start a table.
  bool IsProvedBy(const Row& row, const Contrast& contrast, Candidate& best) const {
    const Row& first = rows_[best.index];
    if (!Fits(row) || !row.has_values()) return false;
    if (IsWellFilled(row) && contrast.is_data()) {
      const bool is_sure = Fits(first) && best.contrast.names_differ && best.contrast.values == 0;
      if (is_sure || ++best.data_rows == 3) return true;
    }
    // Settings above a table have two cells each, and their values do not suit its columns.
    const bool could_be_setting = row.filled <= 2 && (contrast.names > 0 || most_filled_ > 2);
    return !could_be_setting && row.filled * 4 >= first.filled * 3 && ++best.full_rows == kRowsOfProof;
  }

  // Notes above a table can be as wide as it is: "Station,Alba".
  [[nodiscard]] std::size_t SkipNotes() const {
    Candidate best{first_, judge_.Compare(first_)};
    best.data_rows = Fits(rows_[first_]) && best.contrast.is_data() ? 1 : 0;
    for (std::size_t index = first_ + 1; index < std::min(rows_.size(), first_ + kMostNoteRows); ++index) {
      const Contrast contrast = judge_.Compare(index);
      if (IsBetterHeader(index, contrast, best)) {
        best = {index, contrast};
      } else if (IsProvedBy(rows_[index], contrast, best)) {
        break;
      }
    }
    return best.index;
  }

  // Whether a row that is not well filled is data, given the first row of data so far.
  [[nodiscard]] bool IsSparseData(std::size_t index, std::size_t start) const {
    const Row& row = rows_[index];
    const Contrast contrast = judge_.Compare(index);
    if (contrast.names > 0) return false;
    if (contrast.values > 0) return Fits(row) || row.filled > 1;
    if (index + 1 < start) return false;
    if (row.filled > 1) return true;
    const auto is_alike = [&](const Row& other) { return other.filled == 1 && other.shapes == row.shapes; };
    return std::ranges::count_if(rows_.subspan(start), is_alike) * 5 >= std::ssize(rows_.subspan(start));
  }

  // With no sure header yet, the sparse rows above may be data, or a header with few names or behind a '#'.
  [[nodiscard]] std::size_t TakeInRowsAbove(std::size_t start, Header header) const {
    if (start == 1 && header == Header::kAbsent && width_ > 1 && Fits(rows_[0]) && rows_[0].filled == 0) return 0;
    const std::size_t highest = std::max(preface_end_, start - std::min(start, kMostNoteRows));
    for (std::size_t index = start; index-- > highest;) {
      const Row& row = rows_[index];
      if (row.filled == 0 || (row.is_comment && IsDecoration(row))) continue;
      const Header above = judge_.Judge(index);
      const bool is_better = above == Header::kPresent || (above == Header::kLikely && header != Header::kLikely);
      if (row.is_comment) return is_better && row.filled > 1 && Fits(row) ? index : start;
      const bool names_all_but_index = Fits(row) && width_ == 2 && row.shapes[0] == Shape::kEmpty;
      if (is_better && (row.filled > 1 || names_all_but_index)) return row.width() * 2 >= width_ ? index : start;
      if (header == Header::kLikely || !IsSparseData(index, start)) break;
      start = index;
    }
    return start;
  }

  const Rows& top_;
  std::span<const Row> rows_;
  std::size_t width_;
  std::size_t most_filled_;
  std::size_t preface_end_;
  std::size_t first_;
  HeaderJudge judge_;
};

}  // namespace

TableStart FindTableStart(const Reading& reading) { return StartFinder(reading.top, reading.syntax).Find(); }

}  // namespace limno::classify::csv
