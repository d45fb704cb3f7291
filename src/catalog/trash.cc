#include "catalog/trash.h"

#include "catalog/definitions.h"
#include "catalog/draft.h"
#include "catalog/short_transactions.h"

namespace limno::catalog {
namespace {

constexpr int kRowsAtOnce = 2'000;
constexpr std::size_t kBytesAtOnce = 1 << 20;
constexpr int kTablesAtOnce = 10;  // Each takes several statements.

Definitions<Shelf> Trash(Transaction& store) { return {store, DefinitionKind::kTrash}; }

std::string NameOf(Shelf shelf) { return fmt::format("{}/{}", static_cast<int>(shelf.space), shelf.owner); }

// Returns whether the shelf is empty afterwards.
Result<bool> EraseSome(Transaction& store, Shelf shelf) {
  const bool holds_tables = shelf.space == Space::kTables;
  const int max_rows = holds_tables ? kTablesAtOnce : kRowsAtOnce;
  KeyRange range;
  int rows = 0;
  std::size_t bytes = 0;
  TRY(store.Scan(shelf, {}, Order::kAscending, [&](std::string_view key, std::string_view row) -> Result<bool> {
    if (rows == max_rows || bytes > kBytesAtOnce) {
      range.end = key;
      return false;
    }
    ++rows;
    bytes += row.size();
    if (!holds_tables) return true;
    for (const Shelf owned : TRY(DecodeTable({}, key, row)).shelves()) TRY(Discard(store, owned));
    return true;
  }));
  if (rows > 0) TRY(store.EraseRange(shelf, range));
  return !range.end;
}

Result<std::optional<Shelf>> FirstInTrash(Transaction& store) {
  const auto as_it_is = [](Shelf shelf) { return std::optional(shelf); };
  const Page<Shelf> first = TRY(Trash(store).List<Shelf>({.size = 1}, as_it_is));
  if (first.items.empty()) return std::nullopt;
  if (first.items.front().space > kLastSpace) return DamagedCatalog("the list of dropped rows");
  return first.items.front();
}

}  // namespace

Result<> Discard(Transaction& store, Shelf shelf) {
  if (TRY(EraseSome(store, shelf))) return {};
  return Trash(store).Put(NameOf(shelf), shelf);
}

Result<bool> ReclaimTrash(Store& store) {
  bool has_trash = false;
  TRY(store.Transact(Access::kRead, [&](Transaction& rows) -> Result<> {
    has_trash = TRY(FirstInTrash(rows)) || !TRY(AbandonedDrafts(rows, Now())).empty();
    return {};
  }));
  if (!has_trash) return false;
  return TakeTurn(store, [](Transaction& rows) -> Result<bool> {
    const std::optional<Shelf> shelf = TRY(FirstInTrash(rows));
    if (shelf) {
      if (TRY(EraseSome(rows, *shelf))) TRY(Trash(rows).DeleteIfPresent(NameOf(*shelf)));
      return true;
    }
    const std::vector<Draft> abandoned = TRY(AbandonedDrafts(rows, Now()));
    for (const Draft& draft : abandoned) TRY(DiscardDraft(rows, draft));
    return !abandoned.empty();
  });
}

}  // namespace limno::catalog
