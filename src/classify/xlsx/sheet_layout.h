#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "classify/classification.h"

namespace limno::classify::xlsx {

constexpr std::string_view kFormat = "xlsx";

// Where in a workbook a table is. It travels in `Reading::settings`.
struct SheetLayout {
  static SheetLayout Of(const Classification& file);
  [[nodiscard]] Parameters ToSettings() const;

  std::string path;  // Of the sheet within the archive.
  // What follows the workbook's name in the sheet's, as in book.xlsx#Orders. Empty if all other sheets are.
  std::string suffix;
  std::uint64_t header_row = 0;        // 0 if there is none.
  std::uint64_t first_row = 0;         // Rows above it are the header, or titles.
  std::uint64_t first_note = 0;        // Rows from it on are notes. 0 if there are none.
  std::vector<std::uint32_t> columns;  // Which of the sheet's are the table's, in order.
};

// The name of the stored file, given that of a file or of one of its sheets.
std::string_view StoredName(std::string_view name, const Classification& file);

}  // namespace limno::classify::xlsx
