#include "crawl/plan/changes.h"

#include <unordered_map>

#include "crawl/plan/definitions.h"

namespace limno::crawl {
namespace {

void DescribeListChanges(const Json& before, const Json& after, std::string_view noun,
                         std::vector<std::string>& changes) {
  std::unordered_map<std::string_view, const Json*> old;
  for (const Json& column : before.items()) old.emplace(column["Name"].text(), &column);
  for (const Json& column : after.items()) {
    const std::string& name = column["Name"].text();
    const auto was = old.extract(name);
    if (!was) {
      changes.push_back(fmt::format("added {} {} {}", noun, name, column["Type"].text()));
    } else if ((*was.mapped())["Type"] != column["Type"]) {
      changes.push_back(fmt::format("changed {} {} from {} to {}", noun, name, (*was.mapped())["Type"].text(),
                                    column["Type"].text()));
    }
  }
  for (const Json& column : before.items()) {
    if (old.contains(column["Name"].text()))
      changes.push_back(fmt::format("removed {} {}", noun, column["Name"].text()));
  }
}

Json WithoutCounts(Json table) {
  EditParameters(table, [](Json& parameters) {
    std::erase_if(parameters.MutableMembers(), [](const Json::Member& entry) { return IsCount(entry.first); });
  });
  return table;
}

}  // namespace

std::vector<std::string> DescribeChanges(const Json& before, const Json& after) {
  std::vector<std::string> changes;
  DescribeListChanges(before["StorageDescriptor"]["Columns"], after["StorageDescriptor"]["Columns"], "column", changes);
  DescribeListChanges(before["PartitionKeys"], after["PartitionKeys"], "partition key", changes);
  if (before["Parameters"][kDeprecatedByCrawler] && !after["Parameters"][kDeprecatedByCrawler])
    changes.emplace_back("its data is back");
  if (changes.empty() && WithoutCounts(before) != WithoutCounts(after))
    changes.emplace_back("changed its format or properties");
  return changes;
}

}  // namespace limno::crawl
