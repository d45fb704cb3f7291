#pragma once

#include "crawl/plan/existing_tables.h"
#include "crawl/scan/scan.h"

namespace limno::crawl {

// A target that is a part of an existing table stands for the whole table: on its own it would become a twin.
class Widener {
 public:
  explicit Widener(Snapshot& snapshot) : snapshot_(snapshot) {}

  // Moves `target` up to that table's root, and returns the table; null if it is a part of none.
  Result<const ExistingTable*> Widen(Target& target);

 private:
  Result<const ExistingTable*> TableAt(std::string_view folder);
  Result<bool> HasPartitionAt(const ExistingTable& table, const std::string& place);

  Snapshot& snapshot_;
  ExistingTables existing_;
  std::map<std::string, const ExistingTable*, std::less<>> by_folder_;
  std::map<const ExistingTable*, std::set<std::string, std::less<>>> partition_places_;
};

}  // namespace limno::crawl
