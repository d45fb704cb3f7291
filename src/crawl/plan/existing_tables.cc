#include "crawl/plan/existing_tables.h"

#include "base/location.h"
#include "base/text.h"
#include "crawl/plan/policy.h"

namespace limno::crawl {

std::string ComparableLocation(std::string_view location) {
  if (location.empty()) return "";
  const bool is_canonical = location.starts_with(kS3Scheme) || location.starts_with("file:///");
  const bool is_place = location.starts_with('/') || location.contains(":/");  // A database's table has neither.
  if (is_canonical || !is_place) return AsFolder(location);
  return AsFolder(CanonicalUrl(location).value_or(std::string(location)));
}

bool HasCrawlersMarks(const Json& table) {
  return table["Owner"] == "owner" && table["Parameters"][kUpdatedByCrawler] && !table["Parameters"][kAdoptedParameter];
}

ExistingTable ExistingTable::Of(const Json& table) {
  const Json& storage = table["StorageDescriptor"];
  const Json& parameters = table["Parameters"];
  // Spark keeps the real location of its own kind of table among the SerDe's parameters.
  const Json& location = storage["Location"].text().ends_with("__PLACEHOLDER__") || !storage["Location"]
                             ? storage["SerdeInfo"]["Parameters"]["path"]
                             : storage["Location"];
  const bool has_data = !table["TargetTable"] && !table["TableType"].text().ends_with("VIEW");
  ExistingTable existing{.name = table["Name"].text(),
                         .location = has_data ? ComparableLocation(location.text()) : "",
                         .is_at_files = parameters[kAtFilesParameter].is_string(),
                         .is_deprecated = parameters[kDeprecatedByCrawler].is_string(),
                         .is_made_by_crawl = HasCrawlersMarks(table),
                         .format = parameters["classification"].text(),
                         .crawler = parameters[kUpdatedByCrawler].text(),
                         .grouping = parameters[kGroupingParameter].text(),
                         .source_name = parameters[kSourceNameParameter].text()};
  for (const Json& column : storage["Columns"].items()) existing.columns.push_back(column["Name"].text());
  for (const Json& key : table["PartitionKeys"].items()) existing.keys.push_back(key["Name"].text());
  if (const Json& shared = parameters[kSharedFoldersParameter]) {
    for (const std::string_view name : Split(shared.text(), '/')) existing.shared_folders.emplace_back(name);
  }
  return existing;
}

Result<std::vector<ExistingTable>> ListExistingTables(glue::Client& client, const std::string& database) {
  std::vector<ExistingTable> tables;
  const Result<> listed = glue::ForEachItem(client, "GetTables", Json::Object{{"DatabaseName", database}}, "TableList",
                                            [&](Json& table) -> Result<> {
                                              tables.push_back(ExistingTable::Of(table));
                                              return {};
                                            });
  if (!listed && listed.error().kind != ErrorKind::kNotFound) return std::unexpected(listed.error());
  return tables;
}

std::string GroupingMark(const GroupingOptions& options) {
  std::vector<std::string> settings;
  if (options.rules == Rules::kGlue) settings.emplace_back("glue");
  if (options.combine_compatible_schemas) settings.emplace_back("combine");
  if (options.table_level > 0) settings.push_back(fmt::format("level {}", options.table_level));
  return Join(settings, ", ");
}

Pins PinsOf(std::span<const ExistingTable> existing, const GroupingOptions& options) {
  const std::string mark = GroupingMark(options);
  Pins pins;
  for (const ExistingTable& table : existing) {
    const bool has_folder = !table.location.empty() && !table.is_at_files && table.source_name.empty();
    if (!has_folder || table.is_deprecated || (!table.crawler.empty() && table.grouping != mark)) continue;
    pins.try_emplace(table.location, table.ToPin());
  }
  return pins;
}

}  // namespace limno::crawl
