#pragma once

#include "api/operations.h"

// Limno's own operations, which the console and `limno explain` use. docs/api.md describes them.
namespace limno {

Result<Json> DescribeSchedule(Session& session, Json& request);
Result<Json> PreviewCrawl(const Errand& errand, Json& request);

// Runs another operation and rolls it back, so that a form learns what the catalog's own rules say of it.
Result<Json> CheckRequest(const Errand& errand, Json& request);

Result<Json> ListLakes(const Errand& errand, Json& request);
Result<Json> GetLakeFolder(const Errand& errand, Json& request);
Result<Json> Explain(const Errand& errand, Json& request);

}  // namespace limno
