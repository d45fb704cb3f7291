#pragma once

#include "base/json.h"
#include "catalog/session.h"

namespace limno::crawlers {

// CloudWatch Logs' reads, for the one group /aws-glue/crawlers, which has a stream for each crawler.
Result<Json> GetLogEvents(catalog::Session& session, Json& request);
Result<Json> FilterLogEvents(catalog::Session& session, Json& request);
Result<Json> DescribeLogGroups(catalog::Session& session, Json& request);
Result<Json> DescribeLogStreams(catalog::Session& session, Json& request);

}  // namespace limno::crawlers
