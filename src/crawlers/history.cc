#include "crawlers/history.h"

#include <algorithm>
#include <cmath>

#include "base/bytes.h"
#include "base/text.h"
#include "catalog/paging.h"
#include "catalog/record.h"
#include "crawlers/records.h"

namespace limno::crawlers {
namespace {

constexpr Millis kRunRetention = 365 * kDay;

Result<Json> FactsOf(std::string_view row) { return catalog::Record::ParseStored(ByteReader(row).Sized()); }

bool IsNumeric(const Json& filter) { return filter["FieldName"] != "STATE" && filter["FieldName"] != "CRAWL_ID"; }

bool PassesFilter(const Json& crawl, const Json& filter) {
  const std::string& field = filter["FieldName"].text();
  const std::string& wanted = filter["FieldValue"].text();
  std::partial_ordering order = crawl[field == "STATE" ? "State" : "CrawlId"].text() <=> wanted;
  if (IsNumeric(filter)) {
    const Json& value = crawl[field == "START_TIME" ? "StartTime" : field == "END_TIME" ? "EndTime" : "DPUHour"];
    const double scale = field == "DPU_HOUR" ? 1 : kSecond;
    order = value ? std::round(value.number() * scale) <=> ParseNumber<double>(wanted).value_or(NAN)
                  : std::partial_ordering::unordered;
  }
  const std::string& test = filter["FilterOperator"].text();
  if (test == "NE") return std::is_neq(order);
  return (std::is_eq(order) && test != "GT" && test != "LT") || (std::is_gt(order) && test.starts_with('G')) ||
         (std::is_lt(order) && test.starts_with('L'));
}

Result<Json> MetricsOf(catalog::Session& session, const Json& stored) {
  constexpr std::size_t kRecentRuns = 100;
  const std::string& name = stored["Crawler"]["Name"].text();
  Json metrics = Json::Object{{"CrawlerName", name}, {"TablesCreated", 0}, {"TablesUpdated", 0}, {"TablesDeleted", 0}};
  std::vector<double> durations;
  TRY(session.store.Scan(
      HistoryOf(stored), {}, catalog::Order::kDescending, [&](auto, std::string_view row) -> Result<bool> {
        const Json facts = TRY(FactsOf(row));
        if (!facts["Crawl"]["EndTime"]) return true;
        for (const auto& [count, value] : durations.empty() ? facts["Metrics"].members() : Json::Object())
          metrics.Set(count, value);
        durations.push_back(
            std::round((facts["Crawl"]["EndTime"].number() - facts["Crawl"]["StartTime"].number()) * kSecond) /
            kSecond);
        return durations.size() < kRecentRuns;
      }));
  metrics.Set("LastRuntimeSeconds", durations.empty() ? 0.0 : durations.front());
  std::ranges::sort(durations);
  const double median = durations.empty() ? 0 : durations[durations.size() / 2];
  const Json run = TRY(ActiveRuns(session.store).Find(name));
  metrics.Set("MedianRuntimeSeconds", median);
  metrics.Set("StillEstimating", run && durations.empty());
  metrics.Set("TimeLeftSeconds",
              run ? std::max(median - InSeconds(session.now - run["StartTime"].integer()), 0.0) : 0.0);
  return metrics;
}

}  // namespace

Result<Json> ListCrawls(catalog::Session& session, Json& request) {
  const Json stored = TRY(Crawlers(session.store).Get(request["CrawlerName"].text()));
  for (const Json& filter : request["Filters"].items()) {
    if (const std::string& value = filter["FieldValue"].text(); IsNumeric(filter) && !ParseNumber<double>(value)) {
      return Fail(ErrorKind::kInvalidInput, "The filter value '{}' is not a number", Truncate(value, 100))
          .Fix("write a time as milliseconds since 1970");
    }
  }
  const auto render = [&](std::string_view, std::string_view row) -> Result<Json> {
    Json crawl = TRY(FactsOf(row)).Take("Crawl");
    return std::ranges::all_of(request["Filters"].items(),
                               [&](const Json& filter) { return PassesFilter(crawl, filter); })
               ? crawl
               : Json();
  };
  return catalog::ListPage(session.store, HistoryOf(stored), request, "Crawls", 20, render,
                           catalog::Order::kDescending);
}

Result<Json> GetCrawlerMetrics(catalog::Session& session, Json& request) {
  const Json::Array& names = request["CrawlerNameList"].items();
  return Crawlers(session.store).List(request, "CrawlerMetricsList", [&](const Json& stored) {
    return names.empty() || std::ranges::contains(names, stored["Crawler"]["Name"]) ? MetricsOf(session, stored)
                                                                                    : Json();
  });
}

Result<Json> GetCrawlReport(catalog::Session& session, Json& request) {
  const std::string& name = request["CrawlerName"].text();
  const Json stored = TRY(Crawlers(session.store).Get(name));
  Json reply = catalog::Done();
  reply.Set("Progress", TRY(ActiveRuns(session.store).Find(name)).Take("Progress"));
  TRY(session.store.Scan(HistoryOf(stored), {}, catalog::Order::kDescending,
                         [&](auto key, std::string_view row) -> Result<bool> {
                           if (!key.ends_with(request["CrawlId"].text())) return true;
                           catalog::Record record = TRY(catalog::Record::Decode(row));
                           reply.Set("Crawl", record.facts.Take("Crawl"));
                           if (!record.document.empty()) reply.Set("Report", Json::Raw(std::move(record.document)));
                           return false;
                         }));
  return reply;
}

Result<> ExpireHistory(catalog::Transaction& store, Millis now, Millis log_retention) {
  const auto older_than = [&](Millis age) {
    return catalog::KeyRange{.end = SortableBytes(static_cast<std::uint64_t>(std::max<Millis>(now - age, 0)))};
  };
  for (const auto& [name, stored] : TRY(Crawlers(store).All())) {
    TRY(store.EraseRange(HistoryOf(stored), older_than(kRunRetention)));
    TRY(store.EraseRange(LogOf(stored), older_than(log_retention)));
  }
  return {};
}

}  // namespace limno::crawlers
