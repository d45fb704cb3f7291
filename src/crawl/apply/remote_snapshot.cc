#include "crawl/apply/remote_snapshot.h"

#include <ranges>

#include "catalog/places.h"
#include "catalog/table_notes.h"
#include "crawl/plan/definitions.h"
#include "glue/replies.h"

namespace limno::crawl {
namespace {

std::string TraceOf(const catalog::Table& table) {
  if (!table.parameters.contains(kUpdatedByCrawler)) return "";
  return fmt::format("{} {} {} {}", table.last_access_time.value_or(0), ValueOf(table.parameters, "objectCount"),
                     ValueOf(table.parameters, "sizeKey"), ValueOf(table.parameters, kDeprecatedByCrawler));
}

std::string CreationTimeKey(const RemoteTables& tables, const std::string& table) {
  return catalog::TableNotes(tables.database(), table).prefix() + std::string(catalog::TableNotes::kCreationTime);
}

std::string CreationTimeText(const RemoteTables& tables, const std::string& table) {
  return fmt::format("{}", tables.CreationTime(table).value_or(0));
}

}  // namespace

Json InTable(const std::string& database, const std::string& table) {
  return Json::Object{{"DatabaseName", database}, {"TableName", table}};
}

Result<RemoteTables> RemoteTables::List(glue::Client& catalog, const std::string& database) {
  RemoteTables tables;
  tables.database_ = database;
  const Result<> listed = glue::ForEachItem(catalog, "GetTables", glue::Reply("DatabaseName", database), "TableList",
                                            [&](Json& table) { return tables.Add(std::move(table)); });
  if (!listed && listed.error().kind != ErrorKind::kNotFound) return std::unexpected(listed.error());
  return tables;
}

Result<> RemoteTables::Add(Json shown) {
  const catalog::Table table = TRY(FromJson<catalog::Table>(std::move(shown)));
  by_name_[table.name] = {catalog::Document<catalog::Table>::Of(table), table.create_time, TraceOf(table)};
  if (std::string place = catalog::PlaceOf(table); !place.empty()) by_place_.emplace(std::move(place), table.name);
  return {};
}

Result<> RemoteTables::Refresh(glue::Client& catalog, const std::string& name) {
  Json reply = TRY(glue::CallIfExists(catalog, "GetTable", Json::Object{{"DatabaseName", database_}, {"Name", name}}));
  by_name_.erase(name);
  return reply ? Add(reply.Take("Table")) : Result<>();
}

Result<std::optional<SeenTable>> RemoteTables::Find(const std::string& name) const {
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) return std::nullopt;
  return SeenTable{TRY(found->second.document.Decode())};
}

void RemoteTables::FindBelow(std::string_view start, bool is_exact, std::set<std::string>& names) const {
  for (auto entry = by_place_.lower_bound({std::string(start), ""}); entry != by_place_.end(); ++entry) {
    if (is_exact ? entry->first != start : !entry->first.starts_with(start)) break;
    names.insert(entry->second);
  }
}

std::string RemoteTables::CrawlerTrace(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? "" : found->second.trace;
}

catalog::Time RemoteTables::CreationTime(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? std::nullopt : found->second.creation_time;
}

Result<> NoteCreationTime(catalog::Transaction& memory, const RemoteTables& tables, const std::string& table) {
  return memory.Put(catalog::TableNotes::kShelf, CreationTimeKey(tables, table), CreationTimeText(tables, table));
}

Result<> RemoteSnapshot::FindTablesAt(std::string_view place, std::set<std::string>& names) {
  tables_.FindBelow(place, true, names);
  return {};
}

Result<> RemoteSnapshot::FindTablesBelow(std::string_view start, std::set<std::string>& names) {
  tables_.FindBelow(start, false, names);
  return {};
}

Result<TableMemory> RemoteSnapshot::Recall(const std::string& table, TableMemory::Extent extent) {
  TableMemory memory = TRY(TableMemory::Read(memory_, database(), table, extent));
  const auto noted = TRY(memory_.Get(catalog::TableNotes::kShelf, CreationTimeKey(tables_, table)));
  if (noted && *noted != CreationTimeText(tables_, table)) memory.Disregard();
  return memory;
}

Result<> RemoteSnapshot::VisitPartitions(const std::string& table, const std::function<void(SeenPartition)>& visit) {
  Json request = InTable(database(), table);
  request.Set("ExcludeColumnSchema", true);
  request.Set("MaxResults", 1000);
  return glue::ForEachItem(catalog_, "GetPartitions", std::move(request), "Partitions", [&](Json& shown) -> Result<> {
    catalog::Partition partition = TRY(FromJson<catalog::Partition>(std::move(shown)));
    partition.storage.columns = {};
    visit({std::move(partition.values), partition.storage.location, 0, partition.storage});
    return {};
  });
}

Result<std::vector<catalog::Partition>> RemoteSnapshot::GetPartitions(const std::string& table,
                                                                      std::span<const catalog::Values> wanted) {
  Json::Array unanswered;
  for (const catalog::Values& values : wanted) unanswered.push_back(glue::Reply("Values", values));
  std::vector<catalog::Partition> partitions;
  while (!unanswered.empty()) {
    Json reply =
        TRY(catalog_.Call("BatchGetPartition", With(InTable(database(), table), "PartitionsToGet", unanswered)));
    unanswered = reply["UnprocessedKeys"].items();
    auto found = TRY(glue::Input<std::vector<catalog::Partition>>(reply, "Partitions"));
    if (found.empty() && !unanswered.empty()) {
      return Fail(ErrorKind::kUnavailable, "the catalog returns none of the partitions asked for").Fix("crawl again");
    }
    partitions.append_range(std::views::as_rvalue(found));
  }
  return partitions;
}

Result<std::vector<catalog::ColumnStatistics>> RemoteSnapshot::StatisticsOf(const catalog::Table& table,
                                                                            const catalog::Values& partition) {
  constexpr std::size_t kColumnsACall = 100;
  std::vector<catalog::ColumnStatistics> all;
  Json request = With(InTable(database(), table.name), "PartitionValues", partition);
  for (const auto names : NamesOf(table.storage.columns) | std::views::chunk(kColumnsACall)) {
    if (!has_statistics_) break;
    request.Set("ColumnNames", std::vector(names.begin(), names.end()));
    Result<Json> reply = catalog_.Try("GetColumnStatisticsForPartition", request);
    // A crawler's role often lacks this right, and some catalogs the operation.
    has_statistics_ = reply || reply.error().kind == ErrorKind::kNotFound;
    if (reply) all.append_range(TRY(glue::Input<decltype(all)>(*reply, "ColumnStatisticsList")));
  }
  return all;
}

}  // namespace limno::crawl
