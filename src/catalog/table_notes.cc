#include "catalog/table_notes.h"

#include "base/text.h"
#include "catalog/paging.h"

namespace limno::catalog {

TableNotes::TableNotes(std::string_view database, std::string_view table)
    : prefix_(ToLower(database) + '\0' + ToLower(table) + '\0') {}

Result<> TableNotes::MoveTo(Transaction& store, const TableNotes& other) const {
  TRY(other.Erase(store));
  RowCursor cursor(kShelf, range());
  for (std::vector<Row> rows; !(rows = TRY(cursor.Next(store))).empty();) {
    for (const auto& [key, note] : rows) TRY(store.Put(kShelf, other.prefix_ + key.substr(prefix_.size()), note));
  }
  return Erase(store);
}

Result<> TableNotes::EraseOfDatabase(Transaction& store, const std::string& database) {
  return store.EraseRange(kShelf, KeyRange::Prefix(database + '\0'));
}

}  // namespace limno::catalog
