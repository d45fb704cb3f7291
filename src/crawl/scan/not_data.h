#pragma once

#include <optional>
#include <string_view>

#include "crawl/scan/verdict.h"
#include "objects/object_store.h"

namespace limno::crawl {

struct NotData {
  Status status;
  std::string_view reason;
};

// What is left out by its name or size alone, without being opened.
std::optional<NotData> JudgeFile(const objects::ObjectInfo& file);
std::optional<NotData> JudgeFolder(std::string_view name);

// A folder that is left out, with all below it, for what it holds.
std::optional<NotData> JudgeListing(const objects::Listing& listing);

// For a name such as cargo_manifest.json, which is data if the file holds one record on each of several lines.
bool MayBeManifest(std::string_view file);
constexpr std::string_view kIsManifest = "it is a manifest of other files";

// The folders that hold the files of clean copies have names of their own, so that no crawl takes them for data.
std::string NewCopyFolder();
bool IsCopyFolder(std::string_view path);
constexpr NotData kCleanCopy{Status::kHidden, "it is a clean copy that Limno keeps"};

}  // namespace limno::crawl
