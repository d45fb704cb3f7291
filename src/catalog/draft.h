#pragma once

#include <optional>
#include <vector>

#include "catalog/stored_table.h"

// A change that is too large for one short transaction fills shelves that no reader knows of, and then points the table
// at them. Meanwhile the draft lets other writers of the table's partitions repeat their writes there.
namespace limno::catalog {

struct Draft {
  std::int64_t id = 0;
  Millis touched = 0;
  StoredTable table;           // The keys, indexes and shelves that are being filled.
  std::vector<Shelf> shelves;  // Those that nothing else owns.

  static constexpr auto Members() {
    return std::tuple{Required("Id", &Draft::id), Required("Touched", &Draft::touched),
                      Required("Table", &Draft::table), Member{"Shelves", &Draft::shelves}};
  }
};

// A table has at most one.
Result<std::optional<Draft>> FindDraft(Transaction& store, std::int64_t table_id);

// Fails with kConflict while the table has another draft whose writer is at work.
Result<Draft> OpenDraft(Session& session, StoredTable table, std::vector<Shelf> shelves);

// Shows that its writer is still at work. Fails with kConflict if it was given up for abandoned.
Result<> TouchDraft(Session& session, Draft& draft);

// Hands the draft's shelves over to its table, which the caller saves. Fails like TouchDraft.
Result<> CloseDraft(Session& session, Draft& draft);

// Does nothing if that has happened already.
Result<> DiscardDraft(Transaction& store, const Draft& draft);

// Those of processes that were killed.
Result<std::vector<Draft>> AbandonedDrafts(Transaction& store, Millis now);

// Opens a draft in a transaction of its own, once the table has no other. `open` calls OpenDraft.
Result<Draft> AwaitDraft(const Catalog& catalog, const std::function<Result<Draft>(Session&)>& open);

// Runs `work`, and discards the draft if that fails.
Result<> WorkOnDraft(const Catalog& catalog, const Draft& draft, const std::function<Result<>()>& work);

}  // namespace limno::catalog
