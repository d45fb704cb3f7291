#pragma once

#include "base/json.h"
#include "catalog/session.h"

namespace limno::crawlers {

Result<Json> ListCrawls(catalog::Session& session, Json& request);
Result<Json> GetCrawlerMetrics(catalog::Session& session, Json& request);

// Limno's own: the progress of the active run, and the report of the run with CrawlId or else of the last.
Result<Json> GetCrawlReport(catalog::Session& session, Json& request);

// Erases the runs and log lines that are older than they are kept for.
Result<> ExpireHistory(catalog::Transaction& store, Millis now, Millis log_retention);

}  // namespace limno::crawlers
