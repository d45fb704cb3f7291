#include "crawl/plan/changes.h"

#include <unordered_map>

#include "catalog/places.h"
#include "crawl/plan/definitions.h"

namespace limno::crawl {
namespace {

void DescribeListChanges(const catalog::Columns& before, const catalog::Columns& after, std::string_view noun,
                         std::vector<std::string>& changes) {
  std::unordered_map<std::string_view, std::string_view> old_types;
  for (const catalog::Column& column : before) old_types.emplace(column.name, column.type);
  for (const catalog::Column& column : after) {
    const auto was = old_types.extract(column.name);
    if (!was) {
      changes.push_back(fmt::format("added {} {} {}", noun, column.name, column.type));
    } else if (was.mapped() != column.type) {
      changes.push_back(fmt::format("changed {} {} from {} to {}", noun, column.name, was.mapped(), column.type));
    }
  }
  for (const catalog::Column& column : before) {
    if (old_types.contains(column.name)) changes.push_back(fmt::format("removed {} {}", noun, column.name));
  }
}

// Without what changes with every file that comes or goes.
catalog::Table WithoutCounts(catalog::Table table) {
  if (const std::string root(catalog::CopyRootOf(table)); !root.empty()) table.storage.location = root;
  for (Parameters* parameters : BothParameters(table)) {
    std::erase_if(*parameters,
                  [](const auto& entry) { return IsCount(entry.first) || entry.first == kManifestParameter; });
  }
  return table;
}

}  // namespace

std::vector<std::string> DescribeChanges(const catalog::Table& before, const catalog::Table& after) {
  std::vector<std::string> changes;
  const bool is_copy = !catalog::CopyRootOf(after).empty();
  if (catalog::CopyRootOf(before).empty() == is_copy) {
    changes.emplace_back(is_copy ? "now served from a clean copy" : "now served from its source");
  }
  DescribeListChanges(before.storage.columns, after.storage.columns, "column", changes);
  DescribeListChanges(before.keys, after.keys, "partition key", changes);
  if (before.parameters.contains(kDeprecatedByCrawler) && !after.parameters.contains(kDeprecatedByCrawler)) {
    changes.emplace_back("its data is back");
  }
  if (changes.empty() && WithoutCounts(before) != WithoutCounts(after)) {
    changes.emplace_back("changed its format or properties");
  }
  return changes;
}

}  // namespace limno::crawl
