#pragma once

#include <string>
#include <vector>

#include "crawl/describe/finding_list.h"
#include "crawl/group/group.h"

namespace limno::crawl {

struct KeyedFolder {
  const Node* node = nullptr;
  std::size_t key_list = 0;  // An index into KeyedFolders::key_lists.
  std::vector<std::string> values;
};

struct KeyedFolders {
  std::vector<std::vector<std::string>> key_lists;
  std::vector<std::string> placed_keys;  // As KeyNames::placed.
  std::vector<KeyedFolder> folders;      // In order of URL.
};

// The keys and values of each of a unit's folders that can be a partition, or the unpartitioned table.
// The files of the others are findings.
KeyedFolders AssignKeys(const Unit& unit, Rules rules, ColumnSets& sets, FindingList& findings);

// Adds to `keys` those of `more` that it lacks, each behind the key that it follows there.
void MergeKeys(std::vector<std::string>& keys, const std::vector<std::string>& more);

// The values for `keys` of a partition that has `own_values` for `own_keys`. A key that it lacks gets Hive's null.
std::vector<std::string> ValuesFor(std::span<const std::string> keys, std::span<const std::string> own_keys,
                                   std::span<const std::string> own_values);

}  // namespace limno::crawl
