#pragma once

#include "catalog/session.h"

namespace limno {

// CloudWatch Logs' reads, for the one group /aws-glue/crawlers, which has a stream for each crawler.
Result<Json> GetLogEvents(Session& session, Json& request);
Result<Json> FilterLogEvents(Session& session, Json& request);
Result<Json> DescribeLogGroups(Session& session, Json& request);
Result<Json> DescribeLogStreams(Session& session, Json& request);

}  // namespace limno
