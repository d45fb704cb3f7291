#pragma once

#include <span>
#include <string>
#include <vector>

#include "crawl/describe/inferred_table.h"
#include "crawl/group/group.h"
#include "glue/client/client.h"

namespace limno::crawl {

// What grouping and naming need to know of a table in the catalog.
struct ExistingTable {
  std::string name;
  std::string location;  // As ComparableLocation gives it; empty for a view or a link.
  std::vector<std::string> columns;
  std::vector<std::string> keys;
  bool is_at_files = false;
  bool is_deprecated = false;
  bool is_made_by_crawl = false;
  std::string format;
  std::string crawler;  // That last wrote it, if any.
  std::string grouping;
  std::string source_name;
  std::vector<std::string> shared_folders;

  static ExistingTable Of(const Json& table);
  [[nodiscard]] Pin ToPin() const { return {!keys.empty(), columns, is_made_by_crawl, shared_folders}; }
};

// Whether a table says that a crawl created it.
bool HasCrawlersMarks(const Json& table);

// One spelling for s3a://b/t, file:/t/ and the like, always with a trailing slash.
std::string ComparableLocation(std::string_view location);

// None if the database does not exist.
Result<std::vector<ExistingTable>> ListExistingTables(glue::Client& client, const std::string& database);

// The value of the parameter limno.grouping.
std::string GroupingMark(const GroupingOptions& options);

// Tables keep their roots, unless a crawl made them under other grouping settings: those are changed to regroup.
Pins PinsOf(std::span<const ExistingTable> existing, const GroupingOptions& options);

}  // namespace limno::crawl
