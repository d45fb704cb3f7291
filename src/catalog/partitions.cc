#include "catalog/partitions.h"

#include <algorithm>

#include "catalog/errors.h"
#include "catalog/partition_indexes.h"
#include "catalog/partition_reads.h"
#include "catalog/partition_rows.h"
#include "catalog/statistics.h"
#include "catalog/trash.h"

namespace limno::catalog {
namespace {

// Writes one table's partitions, and keeps its indexes and statistics in step.
// A call that fails for a reason of its own has written nothing, so a batch can go on.
class PartitionWriter {
 public:
  PartitionWriter(Session& session, const Table& table) : session_(session), table_(table), rows_(session, table) {}

  [[nodiscard]] Result<> CheckValueCount(const Json& input) const {
    if (table_.keys.empty()) {
      return Fail(ErrorKind::kInvalidInput, "Cannot create partitions in table without partition keys");
    }
    if (input["Values"].items().size() != table_.keys.size()) {
      return Fail(ErrorKind::kInvalidInput, "The number of partition keys do not match the number of partition values");
    }
    return {};
  }

  Result<> Create(Json& input, Json creation_time) {
    const std::vector<std::string> values = input["Values"].texts();
    TRY(CheckIndexedValues(table_, values));
    const std::string key = EncodePartitionKey(table_.keys, values);
    if (!TRY(session_.store.Insert(table_.partitions(), key, TRY(Row(input, std::move(creation_time)))))) {
      return Fail(ErrorKind::kAlreadyExists, "Partition already exists.");
    }
    return AddIndexEntries(session_, table_, key);
  }

  // Other values in the input move the partition, as the Hive client expects.
  Result<> Update(const Json& old_values, Json& input) {
    const std::string key = EncodePartitionKey(table_.keys, old_values.texts());
    const auto row = TRY(session_.store.Get(table_.partitions(), key));
    if (!row) return NoSuchPartition();
    std::string text;
    TRY(rows_.Render(*row, false, text));
    Json creation_time = TRY(Record::ParseStored(text)).Take("CreationTime");
    if (input["Values"].items().empty()) input.Set("Values", old_values);
    if (input["Values"] == old_values) {
      return session_.store.Put(table_.partitions(), key, TRY(Row(input, std::move(creation_time))));
    }
    TRY(CheckValueCount(input));
    TRY(Create(input, std::move(creation_time)));
    TRY(MovePartitionStatistics(session_, table_, old_values, input["Values"]));
    return Delete(old_values);
  }

  Result<> Delete(const Json& values) {
    const std::string key = EncodePartitionKey(table_.keys, values.texts());
    if (!TRY(session_.store.Erase(table_.partitions(), key))) return NoSuchPartition();
    TRY(RemoveIndexEntries(session_, table_, key));
    return MovePartitionStatistics(session_, table_, values, {});
  }

 private:
  Result<std::string> Row(Json& input, Json creation_time) {
    NormalizeStorageDescriptor(input);
    input.Set("CreationTime", std::move(creation_time));
    return rows_.Encode(input);
  }

  Session& session_;
  const Table& table_;
  PartitionRows rows_;
};

// Applies `write` to each entry, and lists those that failed with their member `values_from` as `values_as`.
Result<Json> Batch(Json& entries, std::string_view values_from, std::string_view values_as,
                   const std::function<Result<>(Json& entry)>& write) {
  Json::Array errors;
  for (Json& entry : entries.MutableItems()) {
    if (const Result<> written = write(entry); !written) {
      Json error = Reply("ErrorDetail", TRY(EntryError(written.error())));
      error.Set(values_as, entry[values_from]);
      errors.push_back(std::move(error));
    }
  }
  return Reply("Errors", std::move(errors));
}

}  // namespace

Result<> RekeyPartitions(Session& session, Table& table, std::span<const PartitionKey> previous_keys) {
  if (std::ranges::equal(table.keys, previous_keys, {}, &PartitionKey::order, &PartitionKey::order)) return {};
  const Shelf previous = table.partitions();
  table.partitions_id = TRY(session.store.NextId());
  for (PartitionIndex& index : table.indexes) {
    TRY(Discard(session.store, index.entries()));
    index.id = TRY(session.store.NextId());
  }
  // In chunks, since a scan must not write to its own space.
  constexpr std::size_t kChunk = 10'000;
  for (KeyRange rest;;) {
    std::vector<std::string> rows;
    TRY(session.store.Scan(previous, KeyRange(rest), Order::kAscending, [&](auto key, auto row) -> Result<bool> {
      rows.emplace_back(row);
      rest = KeyRange::After(key);
      return rows.size() < kChunk;
    }));
    for (const std::string& row : rows) {
      const std::string key = EncodePartitionKey(table.keys, TRY(PartitionRows::Values(row)));
      TRY(session.store.Put(table.partitions(), key, row));
      TRY(AddIndexEntries(session, table, key));
    }
    if (rows.size() < kChunk) return Discard(session.store, previous);
  }
}

Result<Json> CreatePartition(Session& session, Json& request) {
  const Table table = TRY(ResolveTable(session, request));
  PartitionWriter writer(session, table);
  TRY(writer.CheckValueCount(request["PartitionInput"]));
  TRY(writer.Create(request.At("PartitionInput"), session.seconds()));
  return Done();
}

Result<Json> BatchCreatePartition(Session& session, Json& request) {
  const Table table = TRY(ResolveTable(session, request));
  PartitionWriter writer(session, table);
  for (const Json& input : request["PartitionInputList"].items()) TRY(writer.CheckValueCount(input));
  return Batch(request.At("PartitionInputList"), "Values", "PartitionValues",
               [&](Json& input) { return writer.Create(input, session.seconds()); });
}

Result<Json> UpdatePartition(Session& session, Json& request) {
  const Table table = TRY(ResolveTable(session, request));
  TRY(PartitionWriter(session, table).Update(request["PartitionValueList"], request.At("PartitionInput")));
  return Done();
}

Result<Json> BatchUpdatePartition(Session& session, Json& request) {
  const Table table = TRY(ResolveTable(session, request));
  PartitionWriter writer(session, table);
  return Batch(request.At("Entries"), "PartitionValueList", "PartitionValueList",
               [&](Json& entry) { return writer.Update(entry["PartitionValueList"], entry.At("PartitionInput")); });
}

Result<Json> DeletePartition(Session& session, Json& request) {
  const Table table = TRY(ResolveTable(session, request));
  TRY(PartitionWriter(session, table).Delete(request["PartitionValues"]));
  return Done();
}

Result<Json> BatchDeletePartition(Session& session, Json& request) {
  const Table table = TRY(ResolveTable(session, request));
  PartitionWriter writer(session, table);
  return Batch(request.At("PartitionsToDelete"), "Values", "PartitionValues",
               [&](Json& entry) { return writer.Delete(entry["Values"]); });
}

}  // namespace limno::catalog
