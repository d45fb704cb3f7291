#include "crawlers/runs.h"

#include "base/bytes.h"
#include "base/digest.h"
#include "catalog/record.h"
#include "crawlers/log.h"
#include "crawlers/records.h"

namespace limno::crawlers {
namespace {

// A run's report is kept for the console, which needs no more than this of each list.
constexpr std::size_t kMaxReported = 500;

std::string HistoryKey(const Json& run) {
  return SortableBytes(static_cast<std::uint64_t>(run["StartTime"].integer())) + run["CrawlId"].text();
}

Json WhereItLogs(const std::string& name, const Json& run) {
  return Json::Object{{"StartTime", InSeconds(run["StartTime"].integer())},
                      {"LogGroup", kLogGroup},
                      {"LogStream", name},
                      {"MessagePrefix", run["CrawlId"]}};
}

Json HistoryEntry(const std::string& name, const Json& run, std::string_view state) {
  Json crawl = WhereItLogs(name, run);
  crawl.Set("CrawlId", run["CrawlId"]);
  crawl.Set("State", state);
  crawl.Set("DPUHour", 0.0);
  return catalog::Reply("Crawl", std::move(crawl));
}

// Glue's Summary: JSON whose leaves are strings of more JSON.
Json Summary(const crawl::CrawlReport& report) {
  constexpr std::size_t kMaxNames = 100;
  Json tables;
  Json partitions;
  for (const crawl::TableReport& table : report.tables) {
    using enum crawl::TableAction;
    if (table.action != kUnchanged && table.action != kMissing) {
      Json& entry = tables.At(table.action == kCreated ? "ADD" : table.action == kDeleted ? "DELETE" : "UPDATE");
      entry.Set("Count", entry["Count"].integer() + 1);
      if (entry["Count"].integer() <= std::int64_t{kMaxNames}) entry.At("Details").At("names").Append(table.name);
    }
    for (const auto& [action, changes] :
         {std::pair("ADD", &table.added), {"UPDATE", &table.updated}, {"DELETE", &table.deleted}}) {
      if (changes->count == 0) continue;
      Json& entry = partitions.At(action);
      entry.Set("Count", entry["Count"].integer() + static_cast<std::int64_t>(changes->count));
      if (entry["Details"].members().size() < kMaxNames) entry.At("Details").Set(table.name, changes->count);
    }
  }
  Json summary;
  for (const auto& [action, entry] : tables.members()) summary.At("TABLE").Set(action, entry.Dump());
  for (const auto& [action, entry] : partitions.members()) summary.At("PARTITION").Set(action, entry.Dump());
  return summary ? summary.Dump() : Json();
}

Json KeptReport(const crawl::CrawlReport& report) {
  crawl::CrawlReport kept = report;
  std::erase_if(kept.tables, [&](const crawl::TableReport& table) {
    return report.tables.size() > kMaxReported && table.action == crawl::TableAction::kUnchanged;
  });
  kept.tables.resize(std::min(kept.tables.size(), kMaxReported));
  kept.findings.resize(std::min(kept.findings.size(), kMaxReported));
  Json json = crawl::ToJson(kept);
  json.Set("table_count", report.tables.size());
  json.Set("finding_count", report.findings.size());
  return json;
}

}  // namespace

Result<Json> IdleCrawler(catalog::Transaction& store, const std::string& name) {
  Json stored = TRY(Crawlers(store).Get(name));
  if (!TRY(ActiveRuns(store).Find(name))) return stored;
  return Fail(ErrorKind::kInvalidInput, "Crawler with name {} has already started", name)
      .Code("CrawlerRunningException");
}

Result<> BeginRun(catalog::Transaction& store, const std::string& name, Millis now) {
  const Json stored = TRY(IdleCrawler(store, name));
  const Json run = Json::Object{{"CrawlId", RandomUuid()}, {"State", "RUNNING"}, {"StartTime", now}};
  TRY(ActiveRuns(store).Put(name, run));
  TRY(store.Put(HistoryOf(stored), HistoryKey(run), catalog::Record{HistoryEntry(name, run, "RUNNING")}.Encode()));
  return AppendLog(store, stored, run, now, {{"BENCHMARK", "Running Start Crawl for Crawler " + name}});
}

Result<> RecordOutcome(catalog::Transaction& store, const std::string& name, const Result<crawl::CrawlReport>& outcome,
                       Millis now) {
  Json stored = TRY(Crawlers(store).Get(name));
  Json run = TRY(ActiveRuns(store).Get(name));
  const std::optional<Error> error = outcome ? outcome->failure : outcome.error();
  const bool was_stopped = error && error->kind == ErrorKind::kCancelled;

  catalog::Record record{HistoryEntry(name, run, was_stopped ? "STOPPED" : error ? "FAILED" : "COMPLETED")};
  Json& crawl = record.facts.At("Crawl");
  Json last = WhereItLogs(name, run);
  last.Set("Status", was_stopped ? "CANCELLED" : error ? "FAILED" : "SUCCEEDED");
  crawl.Set("EndTime", InSeconds(now));
  if (error && !was_stopped) {
    crawl.Set("ErrorMessage", error->ToString());
    last.Set("ErrorMessage", error->ToString());
  }
  if (outcome) {
    crawl.Set("Summary", Summary(*outcome));
    record.facts.Set("Metrics", Json::Object{{"TablesCreated", outcome->Count(crawl::TableAction::kCreated)},
                                             {"TablesUpdated", outcome->Count(crawl::TableAction::kUpdated) +
                                                                   outcome->Count(crawl::TableAction::kDeprecated)},
                                             {"TablesDeleted", outcome->Count(crawl::TableAction::kDeleted)}});
    record.document = KeptReport(*outcome).Dump();
  }
  TRY(store.Put(HistoryOf(stored), HistoryKey(run), record.Encode()));
  TRY(AppendLog(store, stored, run, now, OutcomeLines(stored["Crawler"], outcome)));
  stored.Set("LastCrawl", std::move(last));
  TRY(Crawlers(store).Put(name, stored));
  run.Set("State", "STOPPING");
  run.Set("Finished", true);
  return ActiveRuns(store).Put(name, run);
}

Result<> CloseRun(catalog::Transaction& store, const std::string& name, Millis now) {
  const Json stored = TRY(Crawlers(store).Get(name));
  const Json run = TRY(ActiveRuns(store).Get(name));
  TRY(AppendLog(store, stored, run, now, {{"BENCHMARK", "Crawler has finished running and is in state READY"}}));
  return ActiveRuns(store).Delete(name);
}

Result<Json> StartCrawler(catalog::Session& session, Json& request) {
  TRY(BeginRun(session.store, request["Name"].text(), session.now));
  return catalog::Done();
}

Result<Json> StopCrawler(catalog::Session& session, Json& request) {
  const std::string& name = request["Name"].text();
  TRY(Crawlers(session.store).Get(name));
  Json run = TRY(ActiveRuns(session.store).Find(name));
  if (!run)
    return Fail(ErrorKind::kInvalidInput, "Crawler with name {} is not running", name)
        .Code("CrawlerNotRunningException");
  if (run["State"] == "STOPPING")
    return Fail(ErrorKind::kInvalidInput, "Crawler with name {} is stopping", name).Code("CrawlerStoppingException");
  run.Set("State", "STOPPING");
  TRY(ActiveRuns(session.store).Put(name, run));
  return catalog::Done();
}

}  // namespace limno::crawlers
