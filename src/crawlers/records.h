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
namespace limno {

constexpr std::string_view kLogGroup = "/aws-glue/crawlers";

inline Definitions Crawlers(Transaction& store) { return {store, DefinitionKind::kCrawler}; }
inline Definitions ActiveRuns(Transaction& store) { return {store, DefinitionKind::kActiveRun}; }
inline Definitions Schedules(Transaction& store) { return {store, DefinitionKind::kSchedule}; }
inline Shelf HistoryOf(const Json& stored) { return {Space::kCrawlRuns, stored["Id"].integer()}; }
inline Shelf LogOf(const Json& stored) { return {Space::kCrawlLogs, stored["Id"].integer()}; }

inline double InSeconds(Millis time) { return static_cast<double>(time) / kSecond; }

}  // namespace limno
