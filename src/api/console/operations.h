#pragma once

#include "api/service/services.h"

// Limno's own operations, which the console and `limno explain` use. docs/api.md describes them.
namespace limno::api {

// The folders and buckets that callers may crawl.
Result<Json> DescribeServer(const Errand& errand, Json& request);

// For each Hive type string, its tree or what is wrong with it.
Result<Json> DescribeTypes(const Errand& errand, Json& request);

Result<Json> DescribeSchedule(catalog::Session& session, Json& request);
Result<Json> PreviewCrawl(const Errand& errand, Json& request);

Result<Json> ListLakes(const Errand& errand, Json& request);
Result<Json> GetLakeFolder(const Errand& errand, Json& request);
Result<Json> Explain(const Errand& errand, Json& request);

// Adds a pattern to the exclusions of the crawler's target at Path, however that is spelt there, or takes it out.
Result<Json> SetCrawlerExclusion(Context& context, Json& request);

}  // namespace limno::api
