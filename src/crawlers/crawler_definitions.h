#pragma once

#include "catalog/session.h"
#include "crawl/settings.h"
#include "objects/access_policy.h"

namespace limno {

// Reads a definition and checks that the server may touch its targets.
Result<CrawlSettings> CheckCrawler(const Json& crawler, const AccessPolicy& policy);

Result<Json> CreateCrawler(Session& session, Json& request, const AccessPolicy& policy);
Result<Json> UpdateCrawler(Session& session, Json& request, const AccessPolicy& policy);
Result<Json> DeleteCrawler(Session& session, Json& request);
Result<Json> GetCrawler(Session& session, Json& request);
Result<Json> GetCrawlers(Session& session, Json& request);
Result<Json> BatchGetCrawlers(Session& session, Json& request);
Result<Json> ListCrawlers(Session& session, Json& request);

Result<Json> UpdateCrawlerSchedule(Session& session, Json& request);
Result<Json> StartCrawlerSchedule(Session& session, Json& request);
Result<Json> StopCrawlerSchedule(Session& session, Json& request);

// Notes when a crawler's schedule fires next, or that it does not.
Result<> PlanNextFiring(Transaction& store, const Json& crawler, Millis now);

}  // namespace limno
