#pragma once

#include <limits>
#include <string>
#include <vector>

#include "ddl/dialects.h"
#include "glue/client/client.h"

namespace limno::ddl {

// In the order of SqlDialect.
std::vector<std::string> SqlDialectNames();
Result<SqlDialect> ParseSqlDialect(std::string_view name);

std::string DatabaseDdl(SqlDialect dialect, std::string_view database);

// Statements that recreate a table, as GetTable gives it, with its partitions. They can be run again.
// Fails with kUnsupported where the dialect has none that would give the table's rows.
Result<Script> TableDdl(glue::Client& catalog, SqlDialect dialect, const Json& table, const CrawlFacts& crawl,
                        std::size_t max_partitions = std::numeric_limits<std::size_t>::max());

}  // namespace limno::ddl
