#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "crawl/group/folder_names.h"
#include "crawl/group/group.h"

namespace limno::crawl {

// The folders from a table's root down to a partition. A bare folder has no key.
using Steps = std::vector<KeyValue>;

struct KeyNames {
  std::vector<std::vector<std::string>> lists;
  std::vector<std::size_t> list_of;  // For each path, an index into `lists`.
  // Those that bare folders fill, and whose names their values do not tell: only their place identifies them.
  std::vector<std::string> placed;
};

// Gives each step of each path a key. A bare folder takes the key of other paths' folders whose values look like its
// own, so 2024-05-02/ joins country=de/dt=2024-05-01/ as `dt`. No name that `is_column` is made up.
KeyNames NameKeys(std::span<const Steps> paths, Rules rules, const std::function<bool(const std::string&)>& is_column);

// A key or value as a folder's name spells it.
std::string DecodeFolderText(std::string_view written);

}  // namespace limno::crawl
