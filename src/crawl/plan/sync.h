#pragma once

#include "base/clock.h"
#include "crawl/describe/inferred_table.h"
#include "crawl/plan/policy.h"
#include "crawl/plan/report.h"
#include "crawl/scan/scan.h"
#include "glue/client/client.h"

namespace limno::crawl {

// Where one target's tables go. In a dry run `client` drops the writes, and nothing is noted.
struct SyncContext {
  glue::Client& client;
  catalog::Transaction& notes;
  const std::string& database;
  const ChangePolicy& policy;
  const Survey* survey = nullptr;  // Null for a database's tables.
  Parameters marks;
  Millis now = 0;
  bool is_dry_run = false;
  bool keeps_definitions = false;

  // Stores a note, unless it is so already.
  [[nodiscard]] Result<> Note(std::string_view key, const std::optional<std::string>& before,
                              std::string_view value) const;
};

// Brings one table and its partitions in line with what was inferred, keeping people's edits.
// With nothing to change it writes nothing. It may add to the table's findings.
Result<TableReport> SyncTable(const SyncContext& context, InferredTable& table, const std::string& name, bool exists);

// Applies the delete behaviour to a table whose data is gone.
Result<TableReport> RetireTable(const SyncContext& context, const std::string& name);

}  // namespace limno::crawl
