#include "crawl/memory/parked.h"

#include "base/bytes.h"
#include "catalog/document.h"
#include "catalog/table_notes.h"

namespace limno::crawl {

Result<ParkedPartitions> ParkedPartitions::Read(catalog::Transaction& store, std::string_view database,
                                                std::string_view table) {
  ParkedPartitions parked(TRY(StoredList::Open(store, catalog::TableNotes(database, table).prefix(), "parked")));
  TRY(parked.stored_.Visit(store, [&](std::string_view record) -> Result<bool> {
    ByteReader in(record);
    const std::string_view location = in.Sized();
    const auto since = static_cast<Millis>(in.Varint());
    if (!in.ok()) return DamagedMemory();
    parked.entries_.emplace(location, Entry{since, std::string(in.rest())});
    return true;
  }));
  return parked;
}

void ParkedPartitions::Park(std::string_view location, const ParkedPartition& partition, Millis now) {
  entries_.insert_or_assign(std::string(location), Entry{now, AsJson(partition).Dump()});
}

Result<std::optional<ParkedPartition>> ParkedPartitions::Take(std::string_view location) {
  const auto entry = entries_.find(location);
  if (entry == entries_.end()) return std::nullopt;
  ParkedPartition partition = TRY(catalog::ParseStored<ParkedPartition>(entry->second.json, "a parked partition"));
  entries_.erase(entry);
  return partition;
}

ListUpdate ParkedPartitions::Update(Millis now) const {
  ListUpdate update(stored_);
  for (const auto& [location, entry] : entries_) {
    if (now - entry.since > kKeptFor) continue;
    std::string record;
    AppendSized(record, location);
    AppendVarint(record, static_cast<std::uint64_t>(entry.since));
    update.Add(record + entry.json);
  }
  return update;
}

}  // namespace limno::crawl
