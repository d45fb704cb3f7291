#pragma once

#include <span>
#include <string>

#include "crawl/plan/existing_tables.h"
#include "crawl/scan/scan.h"

namespace limno::crawl {

// A target that is a part of an existing table stands for the whole table: on its own it would become a twin.
// Moves `target` up to that table's root, and returns the table; null if it is a part of none.
Result<const ExistingTable*> WidenToTable(glue::Client& catalog, const std::string& database,
                                          std::span<const ExistingTable> existing, Target& target);

}  // namespace limno::crawl
