#pragma once

#include <string>
#include <vector>

#include "classify/classification.h"
#include "classify/csv/sniffer.h"

namespace limno::classify::csv {

// Where the table stands in a file, and what its columns are called.
struct Layout {
  std::size_t width = 1;
  Header header = Header::kAbsent;
  std::vector<std::string> labels;  // For each column, its header cells joined; or those of a doubtful first row.
  std::vector<std::vector<std::string>> header_rows;  // As they are spelled, to know them again.
  std::uint32_t title_lines = 0;
  std::uint32_t header_lines = 0;
  std::size_t body_offset = 0;
  bool has_title = false;  // Text above the table that is no comment.
  bool has_comments = false;
  bool lacks_names = false;    // The header is narrower than the rows.
  bool has_row_names = false;  // The name that it lacks is the first.
  std::string_view spacing;    // Empty, kSpaceAfter or kSpaceAround.

  bool operator==(const Layout&) const = default;
};

// The reading must have a row with values. `has_header` overrides what the rows suggest.
Layout FindLayout(const Reading& reading, std::optional<bool> has_header);

}  // namespace limno::classify::csv
