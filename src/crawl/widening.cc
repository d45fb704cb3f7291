#include "crawl/widening.h"

#include <algorithm>
#include <utility>

#include "base/location.h"
#include "crawl/group/folder_names.h"
#include "crawl/targets.h"

namespace limno::crawl {
namespace {

// Whether a partition of the table lies in the place, or the place is a file of one.
Result<bool> HasPartitionAt(glue::Client& catalog, const std::string& database, const ExistingTable& table,
                            const std::string& place) {
  bool found = false;
  const Json request =
      Json::Object{{"DatabaseName", database}, {"TableName", table.name}, {"ExcludeColumnSchema", true}};
  TRY(glue::ForEachItem(catalog, "GetPartitions", request, "Partitions", [&](Json& partition) {
    const std::string location = ComparableLocation(partition["StorageDescriptor"]["Location"].text());
    found = found || location.starts_with(place) || location == ParentFolder(place);
    return Result<>();
  }));
  return found;
}

}  // namespace

Result<const ExistingTable*> WidenToTable(glue::Client& catalog, const std::string& database,
                                          std::span<const ExistingTable> existing, Target& target) {
  const auto table_at = [&](std::string_view folder) {
    return std::ranges::find_if(
        existing, [&](const ExistingTable& table) { return table.location == folder && !table.is_deprecated; });
  };
  const std::string own = AsFolder(target.url);
  if (target.table_format || table_at(own) != existing.end()) return nullptr;
  std::string_view below = own;
  for (std::string_view folder = ParentFolder(own); !folder.empty();
       below = std::exchange(folder, ParentFolder(folder))) {
    const auto table = table_at(folder);
    if (table == existing.end()) continue;
    const bool is_part =
        std::ranges::contains(classify::kTableFormatNames, table->format) ||
        (!table->keys.empty() && (IsValue(BaseName(below)) || TRY(HasPartitionAt(catalog, database, *table, own))));
    if (!is_part) break;
    target.exclusions = ExclusionsFrom(folder, target);
    target.url = folder;
    return &*table;
  }
  return nullptr;
}

}  // namespace limno::crawl
