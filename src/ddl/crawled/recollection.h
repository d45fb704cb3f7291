#pragma once

#include <map>
#include <memory>
#include <optional>

#include "crawl/insight/lake.h"
#include "ddl/crawl_facts.h"

namespace limno::ddl {

// Looks up what crawls kept of tables. Each survey, and each database's findings, are read once.
class Recollection {
 public:
  enum class Extent : std::uint8_t { kOneTable, kManyTables };

  Recollection(glue::Client& catalog, Extent extent) : catalog_(catalog), extent_(extent) {}

  // Takes a table as GetTable gives it. The result points into this object.
  Result<CrawlFacts> FactsOf(const Json& table);

 private:
  Result<std::vector<Note>> FindingsOf(const std::string& database, const std::string& table);
  Result<const crawl::Lake*> LakeOf(const crawl::Scope& scope);

  glue::Client& catalog_;
  Extent extent_;
  std::optional<std::vector<crawl::Scope>> scopes_;
  std::map<std::string, std::map<std::string, std::vector<Note>>> findings_;  // By database and table.
  std::map<std::string, std::unique_ptr<crawl::Lake>> lakes_;                 // By scope.
};

}  // namespace limno::ddl
