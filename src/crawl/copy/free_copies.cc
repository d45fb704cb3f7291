#include "crawl/copy/free_copies.h"

#include "catalog/places.h"
#include "crawl/copy/copy_root.h"
#include "crawl/copy/copy_settings.h"
#include "crawl/memory/copy_records.h"

namespace limno::crawl {
namespace {

Result<bool> IsUsedIn(Destination& destination, const std::string& database, const CopyRecord& record) {
  bool is_used = false;
  TRY(destination.Read(database, [&](Snapshot& snapshot) -> Result<> {
    // A person may have made a table of its files, or taken the crawl's marks off one.
    std::set<std::string> names;
    TRY(snapshot.FindTablesBelow(record.root, names));
    TRY(snapshot.FindTablesAt(record.source, names));
    for (const std::string& name : names) {
      const std::optional<SeenTable> table = TRY(snapshot.FindTable(name));
      is_used = table && catalog::PlaceOf(table->definition.storage.location).starts_with(record.root);
      if (is_used) break;
    }
    return {};
  }));
  return is_used;
}

// Its table may have been moved.
Result<bool> IsUsed(glue::Client& catalog, Destination& destination, const CopyRecord& record) {
  bool is_used = TRY(IsUsedIn(destination, record.database, record));
  if (is_used) return true;
  TRY(glue::ForEachItem(catalog, "GetDatabases", {}, "DatabaseList", [&](Json& database) -> Result<> {
    is_used = is_used || TRY(IsUsedIn(destination, database["Name"].text(), record));
    return {};
  }));
  return is_used;
}

// From here on no crawl can point a table at it. False if one has just done so.
Result<bool> Release(glue::Client& catalog, CopyRecord record) {
  bool is_released = false;
  TRY(catalog.Transact(catalog::Access::kWrite, [&](glue::Client&, catalog::Transaction& store) -> Result<> {
    is_released = TRY(CopyRecords(store).Find(record.source, record.root)) == record;
    if (!is_released) return {};
    return CopyRecords(store).Put({record.source, record.root, record.database, CopyState::kReleased, 0});
  }));
  return is_released;
}

Result<bool> MayFree(glue::Client& catalog, Destination& destination, const CopyRecord& record,
                     const CopiesToFree& which) {
  if (record.state == CopyState::kReleased) return Now() - record.since >= GracePeriod();
  const bool is_abandoned =
      record.since < which.abandoned_before && (which.database.empty() || which.database == record.database);
  if (record.state == CopyState::kWriting && !is_abandoned) return false;
  // Where the catalog does not show all its tables, nothing is known to be unused.
  if (IsUsed(catalog, destination, record).value_or(true)) return false;
  return Release(catalog, record);
}

}  // namespace

Result<> FreeCopies(glue::Client& catalog, Destination& destination, objects::ObjectStore& objects,
                    const CopiesToFree& which) {
  std::vector<CopyRecord> records;
  TRY(catalog.Transact(catalog::Access::kRead, [&](glue::Client&, catalog::Transaction& store) -> Result<> {
    records = TRY(CopyRecords(store).Below(which.below));
    return {};
  }));

  for (const CopyRecord& record : records) {
    if (which.spare.contains(record.root) || !TRY(MayFree(catalog, destination, record, which))) continue;
    const Result<> removed = ListRoot(objects, record.root).and_then([&](const RootListing& files) {
      return RemoveOwnFiles(objects, record.root, files);
    });
    if (!removed) continue;
    TRY(catalog.Transact(catalog::Access::kWrite,
                         [&](glue::Client&, catalog::Transaction& store) { return CopyRecords(store).Erase(record); }));
  }
  return {};
}

}  // namespace limno::crawl
