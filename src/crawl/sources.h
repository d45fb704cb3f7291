#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "crawl/crawl.h"
#include "crawl/memory.h"
#include "databases/jdbc.h"

namespace limno::crawl {

// What was read from one target, before anything is written.
struct Source {
  Target target;
  Scope scope;
  std::string only_table;  // For a catalog target.
  std::optional<Survey> recalled;
  Survey survey;
  bool is_empty = false;

  std::optional<databases::JdbcSource> jdbc;  // Instead of a survey.
};

// Of all that decides how a file is classified.
std::uint64_t Fingerprint(Json::Array classifiers, bool full_scan);

// Lists and classifies all of a crawl's targets. Of the catalog it only reads.
Result<std::deque<Source>> ReadSources(glue::Client& catalog, objects::ObjectStore& objects,
                                       const CrawlSettings& settings, const CrawlOptions& options, CrawlReport& report);

}  // namespace limno::crawl
