#pragma once

#include <optional>
#include <string>

#include "ddl/hive_table.h"
#include "ddl/sql.h"

namespace limno::ddl {

constexpr std::string_view kCopyRemedy = "crawl it with --warehouse LOCATION, which keeps a clean copy of it";

// Fails with kUnsupported if a finding of the last crawl says that this dialect would not get the table's rows.
Result<> CheckFindings(SqlDialect dialect, const HiveTable& table);

// A comment on the files whose rows a DuckDB view lacks, since they cannot be read at all.
std::optional<std::string> RemarkOnUnreadFiles(const HiveTable& table);

// A comment on those of the columns that are declared as text and hold something else.
std::optional<std::string> RemarkOnTextColumns(const schema::Schema& columns);

}  // namespace limno::ddl
