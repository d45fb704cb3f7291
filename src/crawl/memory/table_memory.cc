#include "crawl/memory/table_memory.h"

#include <algorithm>

#include "catalog/document.h"
#include "catalog/table_notes.h"

namespace limno::crawl {
namespace {

constexpr std::string_view kListName = "memory";

// Each record starts with one of these, in this order. A descriptor stands before the first partition that has it.
constexpr char kFactsRecord = 'F';
constexpr char kBaseRecord = 'T';
constexpr char kDescriptorRecord = 'D';
constexpr char kPartitionRecord = 'P';

// Format 1 has two rows: one for the table, without a name, and one for its partitions.
constexpr std::string_view kFormat1Partitions = "partitions";
struct Format1Table {
  bool is_created = false;
  catalog::Table base;

  static constexpr auto Members() {
    return std::tuple{Required("Created", &Format1Table::is_created), Required("Table", &Format1Table::base)};
  }
};

template <class T>
Result<T> Parse(std::string_view json) {
  Result<T> value = catalog::ParseStored<T>(json);
  if (!value) return DamagedMemory();
  return value;
}

}  // namespace

Result<TableMemory> TableMemory::Read(catalog::Transaction& store, std::string_view database, std::string_view table,
                                      Extent extent) {
  const catalog::TableNotes notes(database, table);
  TableMemory memory(TRY(StoredList::Open(store, notes.prefix(), kListName)));
  if (!memory.stored_.exists()) TRY(memory.ReadFormat1(store, notes.prefix(), extent));
  TRY(memory.stored_.Visit(store, [&](std::string_view record) -> Result<bool> {
    const bool is_of_memory = TRY(memory.Absorb(record));
    return is_of_memory && (extent == Extent::kAll || (extent == Extent::kDefinition && !memory.base_));
  }));
  return memory;
}

void TableMemory::Disregard() {
  facts_.reset();
  base_.reset();
  partitions_.clear();
}

// Returns false where the results begin.
Result<bool> TableMemory::Absorb(std::string_view record) {
  ByteReader in(record);
  switch (in.Byte()) {
    case kFactsRecord:
      facts_ = TRY(Parse<TableFacts>(in.rest()));
      return true;
    case kBaseRecord:
      base_ = TRY(Parse<catalog::Table>(in.rest()));
      return true;
    case kDescriptorRecord:
      TRY(AddDescriptor(in.rest()));
      return true;
    case kPartitionRecord: {
      const std::string_view location = in.Sized();
      TRY(AddPartition(location, in.Varint(), in));
      return true;
    }
    default:
      return false;
  }
}

Result<> TableMemory::AddDescriptor(std::string_view json) {
  descriptors_.push_back(TRY(Parse<catalog::Storage>(json)));
  return {};
}

Result<> TableMemory::AddPartition(std::string_view location, std::uint64_t descriptor, ByteReader& totals) {
  const Totals counts{totals.Varint(), totals.Varint(), totals.Varint(), totals.Varint()};
  if (!totals.ok() || descriptor >= descriptors_.size()) return DamagedMemory();
  partitions_.push_back({std::string(location), &descriptors_[descriptor], counts});
  return {};
}

Result<> TableMemory::ReadFormat1(catalog::Transaction& store, const std::string& prefix, Extent extent) {
  if (const auto row = TRY(store.Get(catalog::TableNotes::kShelf, prefix))) {
    Format1Table table = TRY(Parse<Format1Table>(*row));
    facts_ = TableFacts{.origin = table.is_created ? Origin::kCrawl : Origin::kPerson, .keeps_types = true};
    base_ = std::move(table.base);
  }
  if (!facts_ || extent != Extent::kAll) return {};

  const auto row = TRY(store.Get(catalog::TableNotes::kShelf, prefix + std::string(kFormat1Partitions)));
  facts_->knows_partitions = row.has_value();
  for (ByteReader in(row ? *row : std::string_view()); !in.empty();) {
    const std::string_view location = in.Sized();
    const std::uint64_t descriptor = in.Varint();
    if (descriptor == descriptors_.size()) TRY(AddDescriptor(in.Sized()));
    TRY(AddPartition(location, descriptor, in));
  }
  std::ranges::sort(partitions_, {}, &RememberedPartition::location);
  return {};
}

const RememberedPartition* TableMemory::FindPartition(std::string_view location) const {
  const auto found = std::ranges::lower_bound(partitions_, location, {}, &RememberedPartition::location);
  return found != partitions_.end() && found->location == location ? &*found : nullptr;
}

void WriteTableMemory(const TableFacts& facts, const std::optional<catalog::Table>& base,
                      std::span<const RememberedPartition> sorted_partitions, ListUpdate& list) {
  list.Add(kFactsRecord + AsJson(facts).Dump());
  if (base) list.Add(kBaseRecord + AsJson(*base).Dump());

  std::unordered_map<const catalog::Storage*, std::size_t> number_of_address;
  std::unordered_map<std::string, std::size_t> number_of_text;
  std::string record;
  for (const auto& [location, descriptor, totals] : sorted_partitions) {
    const auto [number, is_new_address] = number_of_address.try_emplace(descriptor);
    if (is_new_address) {
      const auto [text, is_new] = number_of_text.try_emplace(AsJson(*descriptor).Dump(), number_of_text.size());
      if (is_new) list.Add(kDescriptorRecord + text->first);
      number->second = text->second;
    }
    record.assign(1, kPartitionRecord);
    AppendSized(record, location);
    for (const std::uint64_t count :
         {number->second, totals.files, totals.bytes, totals.records, totals.record_bytes}) {
      AppendVarint(record, count);
    }
    list.Add(record);
  }
}

Result<> EraseFormat1Memory(catalog::Transaction& store, std::string_view database, std::string_view table) {
  const std::string prefix = catalog::TableNotes(database, table).prefix();
  const std::array keys = {prefix, prefix + std::string(kFormat1Partitions)};
  return store.EraseMany(catalog::TableNotes::kShelf, keys);
}

}  // namespace limno::crawl
