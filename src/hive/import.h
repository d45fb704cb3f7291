#pragma once

#include <atomic>

#include "glue/client/client.h"
#include "hive/metastore.h"
#include "hive/report.h"

namespace limno::hive {

struct ImportOptions {
  std::string hive_catalog = "hive";
  std::vector<std::string> databases;                                  // Empty for all.
  std::vector<std::pair<std::string, std::string>> location_prefixes;  // The first that matches is replaced.
  bool overwrites = false;
  bool shortens_comments = false;
  bool is_dry_run = false;
};

// May be read from another thread.
struct ImportProgress {
  std::atomic<std::uint64_t> tables = 0;
  std::atomic<std::uint64_t> partitions = 0;
};

// Copies a metastore into a catalog, in short transactions. After a failure, running it again does the rest.
Result<Report> Import(Metastore& metastore, glue::Client& catalog, const ImportOptions& options,
                      ImportProgress& progress);

}  // namespace limno::hive
