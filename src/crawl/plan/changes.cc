#include "crawl/plan/changes.h"

#include <unordered_map>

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

catalog::Table WithoutCounts(catalog::Table table) {
  for (Parameters* parameters : BothParameters(table)) {
    std::erase_if(*parameters, [](const auto& entry) { return IsCount(entry.first); });
  }
  return table;
}

}  // namespace

std::vector<std::string> DescribeChanges(const catalog::Table& before, const catalog::Table& after) {
  std::vector<std::string> changes;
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
