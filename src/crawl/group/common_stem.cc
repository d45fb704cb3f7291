#include "crawl/group/common_stem.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace limno::crawl {
namespace {

std::string SharedStart(std::span<const std::string_view> stems) {
  const std::string_view first = stems.front();
  if (std::ranges::all_of(stems, [&](std::string_view stem) { return stem == first; })) return std::string(first);
  std::string_view common = first;
  for (const std::string_view stem : stems) common = {common.begin(), std::ranges::mismatch(common, stem).in1};
  while (!common.empty() && !IsLetter(common.back())) common.remove_suffix(1);
  return std::string(common);
}

// Orders, of book.xlsx#Orders. Empty for other files.
std::string_view SheetOf(std::string_view file) {
  const std::size_t mark = file.find('#', ToLower(file).find(".xls"));
  return mark == std::string_view::npos ? "" : file.substr(mark + 1);
}

}  // namespace

std::string CommonStem(std::span<const std::string_view> files) {
  std::vector<std::string_view> stems;
  std::vector<std::string_view> sheets;
  for (const std::string_view file : files) {
    stems.push_back(file.substr(0, file.find('.', 1)));
    sheets.push_back(SheetOf(file));
  }
  const std::string stem = SharedStart(stems);
  const std::string sheet = SharedStart(sheets);
  if (stem.empty()) return sheet.empty() ? std::string(stems.front()) : sheet;
  return sheet.empty() ? stem : stem + '_' + sheet;
}

}  // namespace limno::crawl
