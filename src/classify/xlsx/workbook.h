#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classify/xlsx/number_formats.h"
#include "classify/xlsx/zip_archive.h"

namespace limno::classify::xlsx {

struct SheetEntry {
  std::string name;
  std::string path;
};

// What the sheets of a workbook share.
struct Workbook {
  // Nothing if the archive is something else. `file` must outlive the result.
  static Result<std::optional<Workbook>> Open(objects::Content& file);

  // Nothing if there is no such string.
  [[nodiscard]] std::optional<std::string_view> SharedString(std::size_t index) const;

  std::unique_ptr<ZipArchive> zip;
  std::vector<SheetEntry> sheets;  // Those of cells, in the order of their tabs.
  bool counts_from_1904 = false;
  std::vector<NumberFormat> styles;
  std::string strings;  // The shared ones, joined.
  std::vector<std::uint32_t> string_ends;
  // How much more text the sheets may give. Many short cells may refer to one long string.
  std::uint64_t text_allowance = 0;
};

}  // namespace limno::classify::xlsx
