#include "catalog/statistics.h"

#include "base/text.h"
#include "catalog/errors.h"

namespace limno::catalog {
namespace {

// A row's key is this, then the column's name. The values are null for the table's own statistics.
std::string KeyPrefix(const Json& values) { return values.Dump() + '\0'; }

struct Subject {
  Shelf shelf;
  std::string prefix;

  [[nodiscard]] std::string Key(const Json& column) const { return prefix + ToLower(column.text()); }
};

Result<Subject> ResolveSubject(Session& session, const Json& request) {
  const Table table = TRY(ResolveTable(session, request));
  const Json& values = request["PartitionValues"];
  if (values && !TRY(session.store.Get(table.partitions(), EncodePartitionKey(table.keys, values.texts())))) {
    return Fail(ErrorKind::kNotFound, "Partition [{}] not found", Join(values.texts(), ", "));
  }
  return Subject{.shelf = table.statistics(), .prefix = KeyPrefix(values)};
}

}  // namespace

Result<> MovePartitionStatistics(Session& session, const Table& table, const Json& from, const Json& to) {
  const KeyRange range = KeyRange::Prefix(KeyPrefix(from));
  std::vector<std::pair<std::string, std::string>> moved;
  if (to) {
    TRY(session.store.Scan(table.statistics(), range, Order::kAscending, [&](auto key, auto row) -> Result<bool> {
      moved.emplace_back(KeyPrefix(to).append(key.substr(range.from.size())), row);
      return true;
    }));
  }
  for (const auto& [key, row] : moved) TRY(session.store.Put(table.statistics(), key, row));
  return session.store.EraseRange(table.statistics(), range);
}

Result<Json> GetColumnStatistics(Session& session, Json& request) {
  const Subject subject = TRY(ResolveSubject(session, request));
  const Json missing =
      TRY(EntryError({.kind = ErrorKind::kNotFound, .cause = "Statistics do not exist for this column"}));
  Json reply = Json::Object{{"ColumnStatisticsList", Json::Array{}}, {"Errors", Json::Array{}}};
  for (const Json& column : request["ColumnNames"].items()) {
    if (auto row = TRY(session.store.Get(subject.shelf, subject.Key(column)))) {
      reply.At("ColumnStatisticsList").Append(Json::Raw(*std::move(row)));
    } else {
      reply.At("Errors").Append(Json::Object{{"ColumnName", column}, {"Error", missing}});
    }
  }
  return reply;
}

Result<Json> UpdateColumnStatistics(Session& session, Json& request) {
  const Subject subject = TRY(ResolveSubject(session, request));
  for (const Json& statistics : request["ColumnStatisticsList"].items()) {
    TRY(session.store.Put(subject.shelf, subject.Key(statistics["ColumnName"]), statistics.Dump()));
  }
  return Reply("Errors", Json::Array{});
}

Result<Json> DeleteColumnStatistics(Session& session, Json& request) {
  const Subject subject = TRY(ResolveSubject(session, request));
  TRY(session.store.Erase(subject.shelf, subject.Key(request["ColumnName"])));
  return Done();
}

}  // namespace limno::catalog
