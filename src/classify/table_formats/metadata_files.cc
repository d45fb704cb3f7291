#include "classify/table_formats/metadata_files.h"

#include <algorithm>

#include "base/text.h"
#include "objects/content.h"

namespace limno::classify {

std::string Subfolder(std::string_view folder, std::string_view name) { return fmt::format("{}{}/", folder, name); }

std::string WithoutTrailingSlash(std::string_view url) {
  return std::string(url.substr(0, url.find_last_not_of('/') + 1));
}

bool HasFolder(const objects::Listing& listing, std::string_view name) {
  return std::ranges::contains(listing.folders, name);
}

const objects::ObjectInfo* FindFile(const objects::Listing& listing, std::string_view name) {
  const auto found = std::ranges::find(listing.files, name, &objects::ObjectInfo::name);
  return found == listing.files.end() ? nullptr : &*found;
}

Result<std::string> ReadMetadataFile(objects::ObjectStore& store, const std::string& folder,
                                     const objects::ObjectInfo& file) {
  if (file.size <= kMaxTableMetadataBytes) {
    objects::Content content(file.name, file.size, TRY(store.Open(folder, file)));
    const std::string_view bytes = TRY(About(folder + file.name, content.Peek(kMaxTableMetadataBytes + 1)));
    if (bytes.size() <= kMaxTableMetadataBytes) return std::string(bytes);
  }
  return Fail(ErrorKind::kLimitExceeded, "it holds more than {}", HumanBytes(kMaxTableMetadataBytes))
      .About(folder + file.name)
      .Fix("expire old snapshots or commits with the engine that writes the table");
}

Failure BadMetadata(std::string_view what) {
  return Fail(ErrorKind::kCorruptObject, "the table's metadata is damaged: {}", what)
      .Fix("crawl again if a commit was under way; otherwise restore the table with the engine that writes it");
}

Result<Json> ParseMetadata(std::string_view text) {
  Result<Json> json = Json::Parse(text);
  if (!json) return BadMetadata(json.error().cause);
  return json;
}

}  // namespace limno::classify
