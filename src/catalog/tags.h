#pragma once

#include "catalog/session.h"

namespace limno::catalog {

// A resource is the end of its ARN, such as database/sales or crawler/nightly. Null removes all its tags.
Result<> ReplaceTags(Session& session, const std::string& resource, const Json& tags);
Result<> DropTagsBelow(Session& session, std::string_view prefix);
Result<Json> TagsOf(Session& session, std::string_view resource);

Result<Json> TagResource(Session& session, Json& request);
Result<Json> UntagResource(Session& session, Json& request);
Result<Json> GetTags(Session& session, Json& request);

}  // namespace limno::catalog
