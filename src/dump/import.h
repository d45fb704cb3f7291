#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "dump/dump_file.h"
#include "glue/client/client.h"

namespace limno::dump {

struct ImportOptions {
  std::string region;
  bool overwrites = false;
  bool is_dry_run = false;
  std::atomic<std::uint64_t>& records_done;
};

struct ImportCounts {
  std::uint64_t created = 0;
  std::uint64_t overwritten = 0;
  std::uint64_t same = 0;
  std::uint64_t left_out = 0;  // The catalog has another definition, of it or of its table.
};

struct ImportReport {
  std::map<std::string, ImportCounts, std::less<>> counts;  // By type of record.
  std::vector<std::string> remarks;                         // The first hundred.
};

// Checks that a dump is whole and that its definitions have Glue's shapes, without a catalog.
Result<> CheckDump(const ByteSource& source);

// Adds what the catalog lacks, and deletes nothing. In a local catalog, a new table shows only once it is whole.
// After a failure, importing again does the rest.
Result<ImportReport> ImportDump(glue::Client& catalog, const ImportOptions& options, const ByteSource& source);

}  // namespace limno::dump
