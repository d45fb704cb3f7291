#pragma once

#include <string>
#include <string_view>

#include "catalog/definitions.h"
#include "catalog/session.h"

// How crawlers are stored. The store is also the queue of runs, so that any server on it can take one up.
//
//   Crawlers     {Id, Crawler: Glue's definition, LastCrawl}
//   Active runs  {CrawlId, State: RUNNING or STOPPING, StartTime, Owner, Beat, Progress, Finished}
//   Schedules    {Next: when it fires}, for those that are on
//   History      {Crawl: Glue's record, Report}, by start time
//   Log          lines, by time
namespace limno::crawlers {

constexpr std::string_view kLogGroup = "/aws-glue/crawlers";

inline catalog::Definitions Crawlers(catalog::Transaction& store) { return {store, catalog::DefinitionKind::kCrawler}; }
inline catalog::Definitions ActiveRuns(catalog::Transaction& store) {
  return {store, catalog::DefinitionKind::kActiveRun};
}
inline catalog::Definitions Schedules(catalog::Transaction& store) {
  return {store, catalog::DefinitionKind::kSchedule};
}
inline catalog::Shelf HistoryOf(const Json& stored) { return {catalog::Space::kCrawlRuns, stored["Id"].integer()}; }
inline catalog::Shelf LogOf(const Json& stored) { return {catalog::Space::kCrawlLogs, stored["Id"].integer()}; }

inline double InSeconds(Millis time) { return static_cast<double>(time) / kSecond; }

}  // namespace limno::crawlers
