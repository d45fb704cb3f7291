#pragma once

#include "base/finding.h"
#include "glue/client/client.h"

namespace limno::crawl {

struct ListedFinding {
  std::string database;
  Finding finding;
  std::vector<std::string> files;  // All of them, if they were asked for.
};

struct FindingsQuery {
  std::string database;
  std::string table;  // Empty for all of the database's findings, those about files in no table too.
  bool with_files = false;
};

// What the last crawls found, the worst first. It lists and reads no object.
Result<std::vector<ListedFinding>> ListFindings(glue::Client& catalog, const FindingsQuery& query);

}  // namespace limno::crawl
