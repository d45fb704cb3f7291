#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "classify/classification.h"

namespace limno::ddl {

struct KnownFile {
  std::string url;
  std::uint64_t bytes = 0;
  const classify::Classification* own =
      nullptr;                        // Null for a file that lies among the table's, and is not one of them.
  std::vector<std::string> findings;  // Their codes.

  [[nodiscard]] bool Has(std::string_view code) const { return std::ranges::contains(findings, code); }
};

// What the last crawl found of a table. Both parts are empty if none is remembered.
struct CrawlFacts {
  std::vector<Note> findings;
  std::map<std::string, std::vector<KnownFile>, std::less<>> files;  // By the folder or file that a partition is at.
};

}  // namespace limno::ddl
