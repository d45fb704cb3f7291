#include "crawl/copy/manifest.h"

#include <algorithm>

#include "base/digest.h"
#include "base/file.h"
#include "base/location.h"
#include "base/text.h"
#include "crawl/scan/not_data.h"

namespace limno::crawl {
namespace {

constexpr std::size_t kIdBytes = 8;

bool HasIdBetween(std::string_view name, std::string_view start, std::string_view end) {
  return name.size() == start.size() + 2 * kIdBytes + end.size() && name.starts_with(start) && name.ends_with(end) &&
         std::ranges::all_of(name.substr(start.size(), 2 * kIdBytes), IsHexDigit);
}

}  // namespace

std::vector<std::string> CopiedFile::names() const {
  if (!outcome.is_written()) return {};
  if (outcome.rejects.empty()) return {name()};
  return {name(), rejects_name()};
}

std::string NewManifestName() { return "_limno-" + Hex(RandomBytes(kIdBytes)) + ".json"; }

bool IsManifestName(std::string_view name) { return HasIdBetween(name, "_limno-", ".json"); }

bool IsOwnFile(std::string_view folder, std::string_view name) {
  if (name.starts_with(NewFile::kDraftPrefix)) return true;
  if (folder.empty()) return IsManifestName(name);
  const bool is_of_rows = HasIdBetween(name, "part-", ".parquet") || HasIdBetween(name, "_rejects-", ".jsonl");
  return IsCopyFolder(folder) && (is_of_rows || name == kPlaceholder);
}

}  // namespace limno::crawl
