#pragma once

#include <cstdint>

#include "classify/xlsx/sheet_layout.h"
#include "classify/xlsx/sheet_parser.h"

namespace limno::classify::xlsx {

// The table in a sheet, without the titles above it and the notes below it.
struct SheetTable {
  Schema columns;  // None if the sheet is empty.
  std::vector<Spelling> spellings;
  SheetLayout layout;  // Without path and suffix.
  bool has_titles = false;
  std::uint64_t rows = 0;
  std::uint64_t text_bytes = 0;
};

// Reads all of the sheet.
Result<SheetTable> FindTable(SheetParser& sheet);

}  // namespace limno::classify::xlsx
