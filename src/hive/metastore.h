#pragma once

#include "hive/rows.h"

namespace limno::hive {

// A table, partition or function, in Glue's terms.
struct Entity {
  Id id = 0;
  Json input;       // A TableInput, PartitionInput or UserDefinedFunctionInput.
  Json statistics;  // As ReadStatistics gives them.
};

struct Database {
  Id id = 0;
  Json input;
  std::string catalog;     // Hive 3 and later hold several.
  bool is_remote = false;  // Hive 4 can show another system's database.
  bool has_owner = false;
};

// One snapshot of a Hive metastore, version 2.3 to 4, read straight from its database.
class Metastore {
 public:
  static Result<Metastore> Open(const databases::DatabaseAddress& address);

  [[nodiscard]] const std::string& schema_version() const { return schema_version_; }

  Result<std::vector<Database>> Databases();
  Result<std::vector<Entity>> Functions(Id database);

  // These come in two steps, so that the caller holds only a page of definitions at a time.
  Result<std::vector<Id>> TableIds(Id database);
  Result<std::vector<Entity>> Tables(std::span<const Id> ids);
  Result<std::vector<Id>> PartitionIds(Id table);
  Result<std::vector<Entity>> Partitions(std::span<const Id> ids);

  // How much the whole metastore holds of each thing that Glue has no place for, such as "grants".
  Result<std::vector<std::pair<std::string_view, std::uint64_t>>> CountUnmatched();

 private:
  explicit Metastore(Rows rows) : rows_(std::move(rows)) {}

  Rows rows_;
  std::string schema_version_;
};

}  // namespace limno::hive
