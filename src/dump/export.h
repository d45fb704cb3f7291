#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <string>

#include "dump/dump_file.h"
#include "glue/client/client.h"

namespace limno::dump {

struct ExportOptions {
  std::string region;
  bool shows_passwords = false;
  bool skips_partition_statistics = false;
  std::atomic<std::uint64_t>& records_done;
};

// Writes a whole dump, and returns how many records of each type it has. A local catalog is read at one moment.
Result<std::map<std::string, std::uint64_t>> ExportCatalog(glue::Client& catalog, const ExportOptions& options,
                                                           ByteSink sink);

}  // namespace limno::dump
