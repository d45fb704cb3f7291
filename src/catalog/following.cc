#include "catalog/following.h"

#include <unordered_map>

#include "catalog/partition_indexes.h"
#include "catalog/partition_rows.h"
#include "catalog/statistics.h"
#include "catalog/trash.h"
#include "schema/conversion.h"
#include "schema/type_text.h"

namespace limno::catalog {
namespace {

// For each new key, the position of the old one whose values it takes.
using KeySources = std::vector<std::optional<std::size_t>>;

// Keys match by name. The others were renamed, and match in order as long as no key was added.
KeySources MatchKeys(std::span<const PartitionKey> before, std::span<const PartitionKey> after) {
  KeySources sources(after.size());
  std::vector<bool> is_taken(before.size());
  const auto take = [&](std::size_t key, std::size_t source) {
    if (sources[key] || source >= before.size() || is_taken[source]) return;
    sources[key] = source;
    is_taken[source] = true;
  };
  for (std::size_t key = 0; key < after.size(); ++key) {
    take(key,
         static_cast<std::size_t>(std::ranges::find(before, after[key].name, &PartitionKey::name) - before.begin()));
  }
  for (std::size_t key = 0; key < after.size(); ++key) take(key, key);
  for (std::size_t key = 0; key < after.size(); ++key) {
    take(key, static_cast<std::size_t>(std::ranges::find(is_taken, false) - is_taken.begin()));
  }
  return sources;
}

bool MovesValues(const KeySources& sources) {
  for (std::size_t key = 0; key < sources.size(); ++key) {
    if (sources[key].value_or(key) != key) return true;
  }
  return false;
}

Values Rearranged(const Values& values, const KeySources& sources) {
  Values moved;
  for (const std::optional<std::size_t>& source : sources) {
    const bool has_value = source && *source < values.size();
    moved.emplace_back(has_value ? std::string_view(values[*source]) : kDefaultPartition);
  }
  return moved;
}

Result<> StoreAgain(Session& session, const StoredTable& before, StoredTable& after, const KeySources& sources) {
  after.partitions_id = TRY(session.store.NextId());
  after.order_id.reset();
  for (PartitionIndex& index : after.indexes) {
    index.id = TRY(session.store.NextId());
    index.entries_id.reset();
  }
  const bool moves_values = MovesValues(sources);
  RowCursor cursor(before.partitions());
  for (std::vector<Row> rows; !(rows = TRY(cursor.Next(session.store))).empty();) {
    for (auto& [old_key, row] : rows) {
      Values values = TRY(PartitionRows::ValuesOf(row));
      if (moves_values) {
        values = Rearranged(values, sources);
        row = PartitionRows::WithValues(row, values);
      }
      const std::string key = EncodePartitionKey(after.keys, values);
      TRY(session.store.Put(after.partitions(), key, row));
      TRY(AddIndexEntries(session.store, after, key));
    }
  }
  if (moves_values) {
    TRY(MoveAllStatistics(session.store, after, [&](const Values& values) { return Rearranged(values, sources); }));
  }
  for (const PartitionIndex& index : before.indexes) TRY(Discard(session.store, index.entries()));
  return Discard(session.store, before.partitions());
}

// The nested types of `after` that differ from those of the same name in `before`.
std::unordered_map<std::string, schema::Type> ChangedNestedTypes(const Columns& before, const Columns& after) {
  std::unordered_map<std::string_view, std::string_view> previous;
  for (const Column& column : before) previous.emplace(column.name, column.type);
  std::unordered_map<std::string, schema::Type> changed;
  for (const Column& column : after) {
    const auto was = previous.find(column.name);
    if (was == previous.end() || was->second == column.type) continue;
    const Result<schema::Type> type = schema::ParseType(column.type);
    if (type && type->is_nested()) changed.emplace(column.name, *type);
  }
  return changed;
}

}  // namespace

bool SortsDifferently(const StoredTable& before, const StoredTable& after) {
  return !std::ranges::equal(before.keys, after.keys, {}, &PartitionKey::order, &PartitionKey::order);
}

Result<> FollowKeys(Session& session, const StoredTable& before, StoredTable& after) {
  const KeySources sources = MatchKeys(before.keys, after.keys);
  if (!MovesValues(sources) && !SortsDifferently(before, after)) return {};
  if (after.keys.size() < before.keys.size() && !TRY(RowCursor(before.partitions()).Next(session.store)).empty()) {
    return Fail(ErrorKind::kInvalidInput, "A partition key cannot be removed while the table has partitions")
        .Fix("delete the partitions first");
  }
  return StoreAgain(session, before, after, sources);
}

Result<> FollowNestedTypes(Session& session, const StoredTable& before, const StoredTable& after) {
  if (after.keys.empty()) return {};
  const Table previous = TRY(before.document.Decode());
  const auto changed = ChangedNestedTypes(previous.storage.columns, TRY(after.document.Decode()).storage.columns);
  if (changed.empty()) return {};
  return ChangeColumnsOfTemplates(session.store, after, [&](const Columns& columns) -> Columns {
    std::vector<Column> followed = columns.items();
    for (Column& column : followed) {
      const auto declared = changed.find(column.name);
      if (declared == changed.end()) continue;
      const Result<schema::Type> own = schema::ParseType(column.type);
      if (own) column.type = schema::WithScalarsOf(declared->second, *own).ToString();
    }
    return followed;
  });
}

}  // namespace limno::catalog
