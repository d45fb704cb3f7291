#pragma once

#include <string>

#include "catalog/store.h"

namespace limno::catalog {

// The rows in which crawls keep what they know of one table. They go by the table's name, so that a local file can
// hold them for a remote catalog. In a local one they are renamed and dropped with their table.
class TableNotes {
 public:
  static constexpr Shelf kShelf{Space::kCrawlMemory};
  // The name of the note that ties the others to one remote table. It means nothing in another catalog.
  static constexpr std::string_view kCreationTime = "created";

  TableNotes(std::string_view database, std::string_view table);

  // Starts the key of each row. The rest is the note's name.
  [[nodiscard]] const std::string& prefix() const { return prefix_; }
  [[nodiscard]] KeyRange range() const { return KeyRange::Prefix(prefix_); }

  Result<> Erase(Transaction& store) const { return store.EraseRange(kShelf, range()); }
  Result<> MoveTo(Transaction& store, const TableNotes& other) const;
  static Result<> EraseOfDatabase(Transaction& store, const std::string& database);

 private:
  std::string prefix_;
};

}  // namespace limno::catalog
