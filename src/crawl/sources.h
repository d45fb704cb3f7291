#pragma once

#include <deque>

#include "crawl/apply/destination.h"
#include "crawl/crawl.h"
#include "crawl/memory/scopes.h"
#include "databases/jdbc.h"

namespace limno::crawl {

// What was read from one target, before anything is written.
struct Source {
  Target target;
  Scope scope;
  std::string only_table;  // For a catalog target.
  ScopeMemory memory;
  std::optional<Survey> recalled;
  Survey survey;
  std::optional<Millis> listed_at;            // If that was before this crawl began.
  std::optional<databases::JdbcSource> jdbc;  // Instead of a survey.

  [[nodiscard]] bool is_empty() const { return jdbc ? jdbc->tables.empty() : survey.folders.empty(); }
};

// Of all that decides how a file is classified.
std::uint64_t Fingerprint(Json::Array classifiers, bool full_scan);

// Lists and classifies all of a crawl's targets. Of the catalog it only reads.
Result<std::deque<Source>> ReadSources(const CrawlJob& job, Destination& destination, CrawlReport& report);

}  // namespace limno::crawl
