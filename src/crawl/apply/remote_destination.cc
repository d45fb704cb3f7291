// AWS Glue, or another Limno. It has no transactions, so the calls come in an order that a later crawl can finish.

#include <ranges>

#include "catalog/table_notes.h"
#include "crawl/apply/memory_writes.h"
#include "crawl/apply/remote_snapshot.h"
#include "glue/replies.h"

namespace limno::crawl {
namespace {

Result<> SendDefinition(glue::Client& catalog, const TablePlan& plan) {
  const catalog::TableChange& change = plan.change;
  if (!change.definition) return {};
  Json request = glue::Reply("DatabaseName", change.database);
  request.Set("TableInput", AsJson(*change.definition));
  if (change.seen) {
    request.Set("SkipArchive", !change.archives);
    if (!plan.seen_version.empty()) request.Set("VersionId", plan.seen_version);
  } else if (!change.indexes.empty()) {
    request.Set("PartitionIndexes", AsJson(change.indexes));
  }
  TRY(catalog.Call(change.seen ? "UpdateTable" : "CreateTable", std::move(request)));
  return {};
}

Result<> SendStatistics(glue::Client& catalog, const Json& in_table, const catalog::PartitionChange& arrived) {
  constexpr std::size_t kStatisticsACall = 25;
  Json request = With(in_table, "PartitionValues", arrived.after->values);
  for (const auto some : std::views::chunk(arrived.statistics, kStatisticsACall)) {
    request.Set("ColumnStatisticsList", AsJson(std::vector(some.begin(), some.end())));
    TRY(glue::CallIfExists(catalog, "UpdateColumnStatisticsForPartition", request));
  }
  return {};
}

// Glue does not let an update change the values. The new partition is written before the old one goes.
Result<> SendPartitions(glue::Client& catalog, const catalog::TableChange& table) {
  const Json in_table = InTable(table.database, table.name);
  glue::Batcher creations(catalog, glue::Batcher::kCreatePartitions, in_table);
  glue::Batcher updates(catalog, glue::Batcher::kUpdatePartitions, in_table);
  std::vector<catalog::PartitionChange> with_statistics;
  std::vector<catalog::Values> leaving;
  for (std::size_t i = 0; i < table.partition_count; ++i) {
    catalog::PartitionChange change = table.partition(i);
    if (change.before && change.after && change.before->values == change.after->values) {
      Json entry = glue::Reply("PartitionInput", AsJson(*change.after));
      TRY(updates.Add(With(std::move(entry), "PartitionValueList", change.before->values)));
      continue;
    }
    if (change.before) leaving.push_back(change.before->values);
    if (change.after) TRY(creations.Add(AsJson(*change.after)));
    if (change.after && !change.statistics.empty()) with_statistics.push_back(std::move(change));
  }
  TRY(creations.Flush());
  TRY(updates.Flush());
  for (const catalog::PartitionChange& arrived : with_statistics) TRY(SendStatistics(catalog, in_table, arrived));

  glue::Batcher deletions(catalog, glue::Batcher::kDeletePartitions, in_table);
  for (const catalog::Values& values : leaving) TRY(deletions.Add(glue::Reply("Values", values)));
  return deletions.Flush();
}

Result<> SendUpdate(glue::Client& catalog, const TablePlan& plan) {
  // A table that loses its keys must lose its partitions first.
  const bool partitions_go_first = plan.change.definition && plan.change.definition->keys.empty();
  if (partitions_go_first) TRY(SendPartitions(catalog, plan.change));
  TRY(SendDefinition(catalog, plan));
  return partitions_go_first ? Result<>() : SendPartitions(catalog, plan.change);
}

class Remote final : public Destination {
 public:
  explicit Remote(glue::Client& catalog) : catalog_(catalog) {}

  void AfterListing() override { before_listing_ = std::exchange(tables_, {}); }

  Result<> Read(const std::string& database, const std::function<Result<>(Snapshot&)>& read) override {
    const RemoteTables& tables = *TRY(TablesOf(database));
    return catalog_.Transact(catalog::Access::kRead, [&](glue::Client& client, catalog::Transaction& memory) {
      RemoteSnapshot snapshot(client, memory, tables, has_statistics_);
      return read(snapshot);
    });
  }

  Result<std::vector<Applied>> Apply(std::span<TablePlan> plans, const Ledger& ledger) override {
    std::vector<Applied> outcomes;
    for (TablePlan& plan : plans) {
      RemoteTables& tables = *TRY(TablesOf(plan.change.database));
      Result<Applied> outcome = plan.changes_anything() ? ApplyOne(plan, tables, ledger) : Applied::kDone;
      constexpr std::array kLostRace = {ErrorKind::kConflict, ErrorKind::kAlreadyExists};
      if (!outcome && std::ranges::contains(kLostRace, outcome.error().kind)) outcome = Applied::kLost;
      if (!outcome) return AboutTable(plan, outcome.error());
      if (outcome == Applied::kLost) TRY(tables.Refresh(catalog_, plan.change.name));
      outcomes.push_back(*outcome);
    }
    return outcomes;
  }

 private:
  Result<RemoteTables*> TablesOf(const std::string& database) {
    if (!tables_.contains(database)) tables_.emplace(database, TRY(RemoteTables::List(catalog_, database)));
    return &tables_.at(database);
  }

  // The ledger knows only the crawls of this machine.
  [[nodiscard]] bool WasCrawledMeanwhile(const RemoteTables& tables, const std::string& name) const {
    const auto before = before_listing_.find(tables.database());
    return before != before_listing_.end() && before->second.CrawlerTrace(name) != tables.CrawlerTrace(name);
  }

  Result<Applied> ApplyOne(TablePlan& plan, RemoteTables& tables, const Ledger& ledger) {
    if (plan.changes_catalog() && WasCrawledMeanwhile(tables, plan.change.name)) return Applied::kOvertaken;

    // What leaves with a partition is kept first, in case this process is killed.
    if (plan.parked && !plan.unparks) {
      const Applied parked =
          TRY(IfMemoryAllows(plan, ledger, [&](auto& memory) { return plan.parked->Commit(memory); }));
      if (parked != Applied::kDone) return parked;
      TRY(ClearUp(catalog_, *plan.parked));
      plan.parked.reset();
    }
    const Applied outcome = TRY(IfMemoryAllows(plan, ledger, [&](catalog::Transaction& memory) -> Result<> {
      TRY(Send(plan, tables, memory));
      return CommitMemory(memory, plan, ledger);
    }));
    if (outcome != Applied::kDone) return outcome;
    // By now a new table is known as the crawl's own, whatever becomes of its partitions.
    if (!plan.change.seen) TRY(SendPartitions(catalog_, plan.change));
    for (const ListUpdate* list : ListsOf(plan)) TRY(ClearUp(catalog_, *list));
    return outcome;
  }

  Result<> Send(const TablePlan& plan, RemoteTables& tables, catalog::Transaction& memory) {
    const catalog::TableChange& change = plan.change;
    const catalog::TableNotes notes(change.database, change.name);
    if (plan.drops_table) {
      const Json request = Json::Object{{"DatabaseName", change.database}, {"Name", change.name}};
      TRY(glue::CallIfExists(catalog_, "DeleteTable", request));
      return notes.Erase(memory);
    }
    if (change.seen) {
      TRY(SendUpdate(catalog_, plan));
    } else {
      TRY(SendDefinition(catalog_, plan));
      TRY(tables.Refresh(catalog_, change.name));
    }
    return NoteCreationTime(memory, tables, change.name);
  }

  // Holds the memory's lock meanwhile, so that the crawls of this machine write one after the other.
  Result<Applied> IfMemoryAllows(TablePlan& plan, const Ledger& ledger,
                                 const std::function<Result<>(catalog::Transaction&)>& write) {
    Applied verdict = Applied::kDone;
    TRY(catalog_.Transact(catalog::Access::kWrite, [&](glue::Client&, catalog::Transaction& memory) -> Result<> {
      verdict = TRY(CheckMemory(memory, plan, ledger));
      return verdict == Applied::kDone ? write(memory) : Result<>();
    }));
    return verdict;
  }

  glue::Client& catalog_;
  std::map<std::string, RemoteTables> tables_;  // By database.
  std::map<std::string, RemoteTables> before_listing_;
  bool has_statistics_ = true;
};

}  // namespace

std::unique_ptr<Destination> RemoteDestination(glue::Client& catalog) { return std::make_unique<Remote>(catalog); }

}  // namespace limno::crawl
