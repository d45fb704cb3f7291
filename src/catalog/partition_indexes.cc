#include "catalog/partition_indexes.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/partition_rows.h"
#include "catalog/trash.h"

namespace limno::catalog {
namespace {

constexpr int kMaxIndexes = 3;
constexpr int kKeptFailures = 10;
constexpr std::size_t kMaxSamples = 10;

bool HasFailed(const PartitionIndex& index) { return static_cast<bool>(index.backfill_errors); }
bool IsStrict(const PartitionIndex& index) { return !HasFailed(index) && index.name != kCrawlerIndexName; }

std::string EntryKey(const PartitionIndex& index, std::string_view partition_key) {
  std::string entry;
  for (const std::size_t key : index.keys) {
    std::string_view rest = partition_key;
    for (std::size_t i = 0; i < key; ++i) TakeSegment(rest);
    entry += TakeSegment(rest);
  }
  return entry.append(partition_key);
}

// Glue's backfill code for values that the index cannot hold; empty if it can.
std::string_view Misfit(const Table& table, const PartitionIndex& index, std::span<const std::string> values) {
  for (const std::size_t key : index.keys) {
    if (key >= values.size()) return "MISSING_PARTITION_VALUE_ERROR";
    if (std::ranges::any_of(values[key], [](unsigned char c) { return c <= 2; })) {
      return "UNSUPPORTED_PARTITION_CHARACTER_ERROR";
    }
    if (EncodeSegment(table.keys[key].order, values[key]).starts_with(kIllTypedTag)) {
      return "INVALID_PARTITION_TYPE_DATA_ERROR";
    }
  }
  return "";
}

Result<> Backfill(Session& session, const Table& table, PartitionIndex& index) {
  if (!HoldsEntries(index) && !IsStrict(index)) return {};
  Json samples;  // By code.
  TRY(session.store.Scan(table.partitions(), {}, Order::kAscending, [&](auto key, auto row) -> Result<bool> {
    const std::vector<std::string> values = TRY(PartitionRows::Values(row));
    if (const std::string_view code = Misfit(table, index, values); !code.empty()) {
      if (samples[code].items().size() < kMaxSamples) samples.At(code).Append(Reply("Values", values));
    } else if (!samples && HoldsEntries(index)) {
      TRY(session.store.Put(index.entries(), EntryKey(index, key), ""));
    }
    return true;
  }));
  for (const auto& [code, partitions] : samples.members()) {
    index.backfill_errors.Append(Json::Object{{"Code", code}, {"Partitions", partitions}});
  }
  return samples ? Discard(session.store, index.entries()) : Result<>();
}

Result<std::vector<std::size_t>> KeyPositions(const Table& table, const Json& names) {
  std::vector<std::size_t> positions;
  for (const Json& name : names.items()) {
    const auto key = std::ranges::find(table.keys, ToLower(name.text()), &PartitionKey::name);
    const auto position = static_cast<std::size_t>(key - table.keys.begin());
    if (key == table.keys.end() || std::ranges::contains(positions, position)) {
      return Fail(ErrorKind::kInvalidInput, "IndexKeys not a part of PartitionColumns. Verify the indexKeys : [{}]",
                  name.text());
    }
    if (key->order != KeyOrder::kText && key->order != KeyOrder::kInteger && key->order != KeyOrder::kDate) {
      return Fail(ErrorKind::kInvalidInput, "The key {} cannot be indexed: its type is {}", key->name, key->type)
          .Fix("index keys of a string, integer or date type");
    }
    positions.push_back(position);
  }
  return positions;
}

}  // namespace

bool HoldsEntries(const PartitionIndex& index) {
  std::size_t leading = 0;
  return !HasFailed(index) && !std::ranges::all_of(index.keys, [&](std::size_t key) { return key == leading++; });
}

Result<> AddPartitionIndex(Session& session, Table& table, const Json& definition) {
  PartitionIndex index{.name = definition["IndexName"].text(), .keys = TRY(KeyPositions(table, definition["Keys"]))};
  if (std::ranges::count(table.indexes, false, HasFailed) >= kMaxIndexes) {
    return Fail(ErrorKind::kLimitExceeded, "Partition index limit exceeded. Maximum: {}", kMaxIndexes);
  }
  std::erase_if(table.indexes,
                [&](const PartitionIndex& other) { return HasFailed(other) && other.name == index.name; });
  for (const PartitionIndex& other : table.indexes) {
    if (other.name == index.name || (other.keys == index.keys && !HasFailed(other))) {
      return Fail(ErrorKind::kAlreadyExists, "Partition Index {} already exists with the same {}.", other.name,
                  other.name == index.name ? "name" : "keys");
    }
  }
  index.id = TRY(session.store.NextId());
  TRY(Backfill(session, table, index));
  table.indexes.push_back(std::move(index));
  if (std::ranges::count_if(table.indexes, HasFailed) > kKeptFailures) {
    table.indexes.erase(std::ranges::find_if(table.indexes, HasFailed));
  }
  return {};
}

Result<> AddIndexEntries(Session& session, const Table& table, std::string_view partition_key) {
  for (const PartitionIndex& index : table.indexes) {
    if (HoldsEntries(index)) TRY(session.store.Put(index.entries(), EntryKey(index, partition_key), ""));
  }
  return {};
}

Result<> RemoveIndexEntries(Session& session, const Table& table, std::string_view partition_key) {
  for (const PartitionIndex& index : table.indexes) {
    if (HoldsEntries(index)) TRY(session.store.Erase(index.entries(), EntryKey(index, partition_key)));
  }
  return {};
}

std::string_view PartitionKeyOfEntry(const PartitionIndex& index, std::string_view entry) {
  for (std::size_t i = 0; i < index.keys.size(); ++i) TakeSegment(entry);
  return entry;
}

Result<> CheckIndexedValues(const Table& table, std::span<const std::string> values) {
  for (const PartitionIndex& index : table.indexes) {
    if (const std::string_view code = IsStrict(index) ? Misfit(table, index, values) : ""; !code.empty()) {
      return Fail(ErrorKind::kInvalidInput, "The partition's values do not fit the index {} ({})", index.name, code);
    }
  }
  return {};
}

Result<> CheckIndexedKeysKept(Table& table, std::span<const PartitionKey> previous_keys) {
  std::erase_if(table.indexes, [&](const PartitionIndex& index) {
    return !IsStrict(index) && std::ranges::max(index.keys) >= table.keys.size();
  });
  for (const PartitionIndex& index : table.indexes) {
    if (!IsStrict(index)) continue;
    if (table.keys.size() < previous_keys.size()) {
      return Fail(ErrorKind::kInvalidInput,
                  "PartitionColumns cannot be deleted when indexes are enabled on the table.");
    }
    for (std::size_t i = 0; i < previous_keys.size(); ++i) {
      if (table.keys[i].name != previous_keys[i].name ||
          (std::ranges::contains(index.keys, i) && !EqualsIgnoringCase(table.keys[i].type, previous_keys[i].type))) {
        return Fail(ErrorKind::kInvalidInput, "The partition key {} cannot be changed while the index {} exists",
                    previous_keys[i].name, index.name);
      }
    }
  }
  return {};
}

Result<Json> CreatePartitionIndex(Session& session, Json& request) {
  Table table = TRY(ResolveTable(session, request));
  TRY(AddPartitionIndex(session, table, request["PartitionIndex"]));
  TRY(SaveTable(session, table));
  return Done();
}

Result<Json> GetPartitionIndexes(Session& session, Json& request) {
  const Table table = TRY(ResolveTable(session, request));
  Json::Array descriptors;
  for (const PartitionIndex& index : table.indexes) {
    Json descriptor = Json::Object{{"IndexName", index.name}, {"IndexStatus", HasFailed(index) ? "FAILED" : "ACTIVE"}};
    for (const std::size_t key : index.keys) {
      descriptor.At("Keys").Append(Json::Object{{"Name", table.keys[key].name}, {"Type", table.keys[key].type}});
    }
    descriptor.Set("BackfillErrors", index.backfill_errors);
    descriptors.push_back(std::move(descriptor));
  }
  return Reply("PartitionIndexDescriptorList", std::move(descriptors));
}

Result<Json> DeletePartitionIndex(Session& session, Json& request) {
  Table table = TRY(ResolveTable(session, request));
  const std::string& name = request["IndexName"].text();
  const auto index = std::ranges::find(table.indexes, name, &PartitionIndex::name);
  if (index == table.indexes.end()) {
    return Fail(ErrorKind::kNotFound, "Index with the given indexName : {} does not exist.", name);
  }
  TRY(Discard(session.store, index->entries()));
  table.indexes.erase(index);
  TRY(SaveTable(session, table));
  return Done();
}

}  // namespace limno::catalog
