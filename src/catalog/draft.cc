#include "catalog/draft.h"

#include "catalog/definitions.h"
#include "catalog/trash.h"

namespace limno::catalog {
namespace {

// A draft that has not been touched for this long gives way to another, and for that long is cleared up unasked.
constexpr Millis kGivesWayAfter = 2 * kSecond;
constexpr Millis kAbandonedAfter = 10 * kMinute;

constexpr std::string_view kBusyCode = "TableIsBeingDrafted";

Definitions<Draft> Drafts(Transaction& store) { return {store, DefinitionKind::kDraft}; }

std::string NameOf(const Draft& draft) { return std::to_string(draft.table.id); }

Result<bool> IsOpen(Transaction& store, const Draft& draft) {
  const std::optional<Draft> stored = TRY(Drafts(store).Find(NameOf(draft)));
  return stored && stored->id == draft.id;
}

}  // namespace

Result<std::optional<Draft>> FindDraft(Transaction& store, std::int64_t table_id) {
  std::optional<Draft> draft = TRY(Drafts(store).Find(std::to_string(table_id)));
  if (draft) TRY(CompleteFacts(draft->table));
  return draft;
}

Result<Draft> OpenDraft(Session& session, StoredTable table, std::vector<Shelf> shelves) {
  if (const std::optional<Draft> other = TRY(FindDraft(session.store, table.id))) {
    if (std::abs(session.now - other->touched) < kGivesWayAfter) {
      return Fail(ErrorKind::kConflict, "another large change of the table is under way").Code(kBusyCode);
    }
    TRY(DiscardDraft(session.store, *other));
  }
  const std::int64_t id = TRY(session.store.NextId());
  Draft draft{.id = id, .touched = session.now, .table = std::move(table), .shelves = std::move(shelves)};
  TRY(Drafts(session.store).Put(NameOf(draft), draft));
  return draft;
}

Result<> TouchDraft(Session& session, Draft& draft) {
  if (!TRY(IsOpen(session.store, draft))) {
    return Fail(ErrorKind::kConflict, "a large change of the table took so long that it was given up").Fix("try again");
  }
  if (session.now - draft.touched < kGivesWayAfter / 4) return {};
  draft.touched = session.now;
  return Drafts(session.store).Put(NameOf(draft), draft);
}

Result<> CloseDraft(Session& session, Draft& draft) {
  TRY(TouchDraft(session, draft));
  return Drafts(session.store).Delete(NameOf(draft));
}

Result<> DiscardDraft(Transaction& store, const Draft& draft) {
  if (!TRY(IsOpen(store, draft))) return {};
  for (const Shelf shelf : draft.shelves) TRY(Discard(store, shelf));
  return Drafts(store).Delete(NameOf(draft));
}

Result<std::vector<Draft>> AbandonedDrafts(Transaction& store, Millis now) {
  std::vector<Draft> abandoned;
  for (auto& [name, draft] : TRY(Drafts(store).All())) {
    if (now - draft.touched > kAbandonedAfter) abandoned.push_back(std::move(draft));
  }
  return abandoned;
}

Result<Draft> AwaitDraft(const Catalog& catalog, const std::function<Result<Draft>(Session&)>& open) {
  constexpr Millis kPause = 100;
  for (;; Sleep(kPause)) {
    Draft draft;
    const Result<> opened = catalog.Transact(Access::kWrite, [&](Session& session) -> Result<> {
      draft = TRY(open(session));
      return {};
    });
    if (opened) return draft;
    if (opened.error().code != kBusyCode) return std::unexpected(opened.error());
  }
}

Result<> WorkOnDraft(const Catalog& catalog, const Draft& draft, const std::function<Result<>()>& work) {
  Result<> done = work();
  if (done) return done;
  // If this fails too, the draft is cleared up once it counts as abandoned.
  static_cast<void>(
      catalog.Transact(Access::kWrite, [&](Session& session) { return DiscardDraft(session.store, draft); }));
  return done;
}

}  // namespace limno::catalog
