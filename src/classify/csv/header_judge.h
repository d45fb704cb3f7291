#pragma once

#include <span>
#include <vector>

#include "classify/classification.h"
#include "classify/csv/rows.h"

namespace limno::classify::csv {

// How a row's cells compare with the typed columns below them.
struct Contrast {
  std::size_t values = 0;  // Cells of their column's kind.
  std::size_t names = 0;   // Cells of another kind, which do not recur in their column.
  bool names_differ = false;

  [[nodiscard]] bool is_data() const { return values > 0 && names == 0; }
  [[nodiscard]] bool is_header() const { return names > 0 && names >= values; }
};

// Tells names from data by comparing a row with those below it.
class HeaderJudge {
 public:
  // Columns are learnt from the rows after `first`. `top` must outlive the judge.
  HeaderJudge(const Rows& top, std::size_t first);

  [[nodiscard]] Contrast Compare(std::size_t index) const;
  [[nodiscard]] Header Judge(std::size_t index) const;
  // By spelling alone: kLikely, kUnlikely, or kAbsent if the cells cannot be names.
  [[nodiscard]] Header JudgeText(std::size_t index) const;

 private:
  class Recurrence;

  struct Column {
    Shape shape = Shape::kText;  // What most of its values are.
    bool pure = false;
  };

  [[nodiscard]] Column Learn(std::size_t column, std::size_t first) const;
  [[nodiscard]] std::size_t CountEchoes(std::size_t index, std::size_t enough) const;
  [[nodiscard]] bool NumbersColumns(std::size_t index) const;
  [[nodiscard]] bool NamesYears(std::size_t index) const;
  [[nodiscard]] int NameEvidence(std::size_t index, std::size_t column) const;

  std::span<const Row> rows_;
  std::vector<const Row*> body_;  // Those that are about as wide as the table.
  std::vector<Column> columns_;
};

constexpr bool IsNamed(Header header) { return header == Header::kPresent || header == Header::kLikely; }

// Whether two rows have the same values, however they are quoted.
bool HaveSameValues(const Row& a, const Row& b);

}  // namespace limno::classify::csv
