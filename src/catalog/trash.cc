#include "catalog/trash.h"

#include "catalog/definitions.h"
#include "catalog/tables.h"

namespace limno::catalog {
namespace {

constexpr int kRowsAtOnce = 20'000;
constexpr int kTablesAtOnce = 200;  // Each takes several statements.

std::string TrashName(Shelf shelf) { return fmt::format("{}/{}", static_cast<int>(shelf.space), shelf.owner); }

// Returns whether the shelf is empty afterwards.
Result<bool> EraseSome(Transaction& store, Shelf shelf) {
  const bool holds_tables = shelf.space == Space::kTables;
  KeyRange range;
  int rows = 0;
  TRY(store.Scan(shelf, {}, Order::kAscending, [&](std::string_view key, std::string_view row) -> Result<bool> {
    if (++rows > (holds_tables ? kTablesAtOnce : kRowsAtOnce)) {
      range.end = key;
    } else if (holds_tables) {
      TRY(DiscardContentsOfTable(store, row));
    }
    return !range.end;
  }));
  if (rows > 0) TRY(store.EraseRange(shelf, range));
  return !range.end;
}

}  // namespace

Result<> Discard(Transaction& store, Shelf shelf) {
  if (TRY(EraseSome(store, shelf))) return {};
  return Definitions(store, DefinitionKind::kTrash)
      .Put(TrashName(shelf), Json::Object{{"Space", static_cast<int>(shelf.space)}, {"Owner", shelf.owner}});
}

Result<bool> ReclaimTrash(Store& store) {
  Json::Object trash;
  TRY(store.Transact(Access::kRead, [&](Transaction& rows) -> Result<> {
    trash = TRY(Definitions(rows, DefinitionKind::kTrash).All());
    return {};
  }));
  if (trash.empty()) return false;
  const auto& [name, entry] = trash.front();
  TRY(store.Transact(Access::kWrite, [&](Transaction& rows) -> Result<> {
    if (!TRY(EraseSome(rows, {static_cast<Space>(entry["Space"].integer()), entry["Owner"].integer()}))) return {};
    return Definitions(rows, DefinitionKind::kTrash).Put(name, {});
  }));
  return true;
}

}  // namespace limno::catalog
