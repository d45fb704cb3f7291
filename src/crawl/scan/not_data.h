#pragma once

#include <optional>
#include <string_view>

#include "crawl/scan/verdict.h"
#include "objects/object_store.h"

namespace limno {

struct NotData {
  Status status;
  std::string_view reason;
};

// What is left out by its name or size alone, without being opened.
std::optional<NotData> JudgeFile(const ObjectInfo& file);
std::optional<NotData> JudgeFolder(std::string_view name);

}  // namespace limno
