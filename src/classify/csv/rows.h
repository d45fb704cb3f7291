#pragma once

#include <optional>
#include <span>
#include <vector>

#include "classify/csv/scanner.h"
#include "classify/csv/shape.h"

namespace limno::classify::csv {

// A record from the top of a file, kept so that it can be compared with its neighbours.
struct Row : Record {
  std::vector<Shape> shapes;  // One for each cell.
  std::size_t filled = 0;     // Cells that are not empty.
  std::size_t offset = 0;     // In bytes and in lines from the top.
  std::uint32_t line = 0;
  bool is_comment = false;

  [[nodiscard]] std::size_t width() const { return cells.size(); }
  [[nodiscard]] bool is_blank() const { return filled == 0 && width() == 1; }
  [[nodiscard]] bool has_values() const { return filled > 0 && !is_comment; }
  [[nodiscard]] bool is_mostly_typed() const;
  [[nodiscard]] Shape shape(std::size_t column) const { return column < width() ? shapes[column] : Shape::kEmpty; }
  [[nodiscard]] std::string_view value(std::size_t column) const;  // Trimmed; empty beyond the last.
};

// The top of a file as one syntax reads it.
struct Rows {
  std::vector<Row> rows;
  std::size_t width = 1;       // Of the first table that makes up a good part of them.
  std::size_t end_offset = 0;  // Of what follows them.
  std::uint32_t end_line = 0;
};

// Whether a cell holds several numbers, lined up with spaces.
bool HasAlignedNumbers(const Row& row);

// Excel's way to name the delimiter is a first line such as sep=;
std::optional<char> NamedDelimiter(std::string_view line);

// Reads until `count` rows have values, or fewer if they are very wide.
Rows ReadRows(Text head, const Syntax& syntax, std::size_t count);

}  // namespace limno::classify::csv
