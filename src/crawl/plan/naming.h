#pragma once

#include <span>
#include <string>
#include <vector>

#include "crawl/plan/existing_tables.h"

namespace limno::crawl {

struct TableName {
  std::string name;
  const ExistingTable* existing = nullptr;  // The table that it continues, found by location and then by columns.
};

// A name for each table: that of the existing one, or a new one that no other table has.
std::vector<TableName> NameTables(std::span<const InferredTable* const> tables, std::span<const ExistingTable> existing,
                                  std::string_view prefix, Rules rules);

}  // namespace limno::crawl
