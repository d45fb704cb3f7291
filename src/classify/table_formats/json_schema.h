#pragma once

#include "base/json.h"
#include "schema/type.h"

namespace limno::classify {

// Hive's columns for a schema in Iceberg's or Delta's JSON, which differ only in the names of members and types.
// Engines take the true types from the table's metadata, so one that Hive lacks is simply shown as string.
Result<schema::Schema> ConvertJsonSchema(const Json& schema);

}  // namespace limno::classify
