#pragma once

#include "base/json.h"
#include "catalog/session.h"

// Small answers about large catalogs, for which a browser would otherwise have to page through everything.
namespace limno::api {

// The databases and tables whose names hold Text, best first.
Result<Json> SearchNames(catalog::Session& session, Json& request);

Result<Json> CountTables(catalog::Session& session, Json& request);

// The resource links that lead to a table.
Result<Json> ListTableLinks(catalog::Session& session, Json& request);

// The sizes of the partitions that match Expression, summed by their first Keys values. Neighbours share a bar where
// there would be too many.
Result<Json> SummarizePartitions(catalog::Session& session, Json& request);

}  // namespace limno::api
