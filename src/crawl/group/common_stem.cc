#include "crawl/group/common_stem.h"

#include <algorithm>

#include "base/text.h"

namespace limno::crawl {

std::string CommonStem(std::span<const std::string_view> files) {
  const auto stem_of = [](std::string_view file) { return file.substr(0, file.find('.', 1)); };
  const std::string_view first = stem_of(files.front());
  if (std::ranges::all_of(files, [&](std::string_view file) { return stem_of(file) == first; }))
    return std::string(first);
  std::string_view common = first;
  for (const std::string_view file : files) common = {common.begin(), std::ranges::mismatch(common, stem_of(file)).in1};
  while (!common.empty() && !IsLetter(common.back())) common.remove_suffix(1);
  return std::string(common.empty() ? first : common);
}

}  // namespace limno::crawl
