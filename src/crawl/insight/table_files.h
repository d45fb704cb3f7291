#pragma once

#include "crawl/insight/lake.h"

namespace limno::crawl {

struct TableFile {
  std::string url;
  std::uint64_t bytes = 0;
  std::uint64_t records = 0;
  std::vector<std::string> partition;
  bool is_in_table = false;
  std::vector<std::string> findings;  // Their codes.

  static constexpr auto Members() {
    return std::tuple{Required("url", &TableFile::url),
                      Required("bytes", &TableFile::bytes),
                      Required("records", &TableFile::records),
                      Required("partition", &TableFile::partition),
                      Required("in_table", &TableFile::is_in_table),
                      Required("findings", &TableFile::findings)};
  }
};

// Visits the files that a table was inferred from, and those that its findings name, folder by folder.
Result<> VisitTableFiles(const Lake& lake, std::string_view table, const std::function<void(const TableFile&)>& visit);

}  // namespace limno::crawl
