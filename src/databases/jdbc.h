#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "classify/classification.h"

namespace limno::databases {

struct JdbcTarget {
  std::string connection;
  std::string path;
  std::vector<std::string> exclusions;
  bool keeps_comments = false;
  bool keeps_raw_types = false;
};

struct JdbcTable {
  std::string name;      // database_schema_table
  std::string location;  // database.schema.table
  classify::Classification definition;
};

struct JdbcSource {
  std::string connection;
  std::string database;
  std::string path;
  std::vector<JdbcTable> tables;
  // Whether a table at this location would have been found, had it existed.
  std::function<bool(std::string_view location)> covers;
};

// Reads the tables and views that Glue's JdbcTarget names, through a Glue Connection to PostgreSQL or MySQL.
// `is_excluded` is asked about paths below the target's. The result keeps a copy of it.
Result<JdbcSource> ReadJdbcTarget(const Json& connection, const JdbcTarget& target,
                                  const std::function<bool(std::string_view path)>& is_excluded);

}  // namespace limno::databases
