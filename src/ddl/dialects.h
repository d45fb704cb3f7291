#pragma once

#include <string>
#include <vector>

#include "ddl/hive_table.h"
#include "ddl/sql.h"

namespace limno::ddl {

// Statements, each with its semicolon, and comment lines.
using Script = std::vector<std::string>;

// These take any table but a view. One that the dialect would read wrongly fails with kUnsupported.
Result<Script> AthenaScript(const HiveTable& table);
Result<Script> TrinoScript(const HiveTable& table);
Result<Script> SparkScript(const HiveTable& table);
Result<Script> DuckDbScript(const HiveTable& table);

// The layout of all files, for engines whose statements cannot give a partition its own, and that read folders only.
Result<FileLayout> OnlyLayout(const HiveTable& table);

// Hive's statements, which Athena and Spark share. `name` is quoted already.
std::string HiveCreateTable(Sql sql, const HiveTable& table, const std::string& name, const schema::Schema& columns,
                            const FileLayout& layout);
Script HiveAddPartitions(Sql sql, const HiveTable& table, const std::string& name, const PlaceGroup& group);

}  // namespace limno::ddl
