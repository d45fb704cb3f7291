#pragma once

#include "glue/client/client.h"
#include "hive/metastore.h"
#include "hive/report.h"

namespace limno::hive {

// Brings definitions into a catalog, and counts in the report what became of each. It writes only what is missing or,
// if it `overwrites`, different. A definition that the catalog refuses is an outcome, not a failure.
class Writer {
 public:
  // What became of a table, and so what its partitions can expect.
  enum class TableState : std::uint8_t { kNew, kExisting, kNotOurs };

  Writer(glue::Client& catalog, Report& report, bool overwrites)
      : catalog_(catalog), report_(report), overwrites_(overwrites) {}

  Result<Outcome> PutDatabase(const Json& input);
  Result<> PutFunction(const std::string& database, const Json& input);
  Result<TableState> PutTable(const std::string& database, const Entity& table);
  Result<> PutPartitions(const std::string& database, const Json& table, TableState state,
                         std::span<Entity> partitions);

 private:
  struct Resource;
  struct Put;

  [[nodiscard]] Outcome Decide(const Json& stored, const Json& input) const;
  void Record(Kind kind, Outcome outcome, const Json& scope, std::string_view name, std::string_view refusal = "");
  Result<Put> PutOne(const Resource& resource, const Json& scope, const Json& input);
  Result<> PutStatistics(const Json& scope, const Json& by_column, Outcome of_owner);

  glue::Client& catalog_;
  Report& report_;
  bool overwrites_;
};

}  // namespace limno::hive
