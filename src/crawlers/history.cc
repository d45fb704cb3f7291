#include "crawlers/history.h"

#include <algorithm>
#include <cmath>

#include "base/bytes.h"
#include "base/text.h"
#include "catalog/document.h"
#include "catalog/paging.h"
#include "crawlers/records.h"
#include "glue/replies.h"

namespace limno::crawlers {
namespace {

constexpr Millis kRunRetention = 365 * kDay;

Result<HistoryEntry> EntryOf(std::string_view row) {
  return catalog::ParseStored<HistoryEntry>(catalog::Record::Split(row).facts, "a crawler's history");
}

struct CrawlsFilter {
  std::string field;
  std::string test;
  std::string value;

  static constexpr auto Members() {
    return std::tuple{Member{"FieldName", &CrawlsFilter::field}, Member{"FilterOperator", &CrawlsFilter::test},
                      Member{"FieldValue", &CrawlsFilter::value}};
  }

  [[nodiscard]] bool is_numeric() const { return field != "STATE" && field != "CRAWL_ID"; }

  // Times are compared as milliseconds.
  [[nodiscard]] std::partial_ordering Compare(const PastCrawl& crawl) const {
    if (field == "STATE") return AsJson(crawl.state).text() <=> value;
    if (field == "CRAWL_ID") return crawl.id <=> value;
    const double wanted = ParseNumber<double>(value).value_or(NAN);
    if (field == "START_TIME") return std::round(crawl.start_time * kSecond) <=> wanted;
    if (field == "END_TIME") return std::round(crawl.end_time.value_or(NAN) * kSecond) <=> wanted;
    return crawl.dpu_hours <=> wanted;
  }

  [[nodiscard]] bool Passes(const PastCrawl& crawl) const {
    const std::partial_ordering order = Compare(crawl);
    if (test == "NE") return std::is_neq(order);
    if (test == "GT") return std::is_gt(order);
    if (test == "GE") return std::is_gteq(order);
    if (test == "LT") return std::is_lt(order);
    if (test == "LE") return std::is_lteq(order);
    return std::is_eq(order);
  }
};

Result<Json> MetricsOf(catalog::Session& session, const StoredCrawler& stored) {
  constexpr std::size_t kRecentRuns = 100;
  TableCounts last_counts;
  std::vector<double> durations;
  TRY(session.store.Scan(stored.history(), {}, catalog::Order::kDescending,
                         [&](auto, std::string_view row) -> Result<bool> {
                           const auto [crawl, tables] = TRY(EntryOf(row));
                           if (!crawl.end_time) return true;
                           if (durations.empty()) last_counts = tables;
                           durations.push_back(std::round((*crawl.end_time - crawl.start_time) * kSecond) / kSecond);
                           return durations.size() < kRecentRuns;
                         }));
  Json metrics = With(AsJson(last_counts), "CrawlerName", stored.definition.name);
  metrics.Set("LastRuntimeSeconds", durations.empty() ? 0.0 : durations.front());

  std::ranges::sort(durations);
  const double median = durations.empty() ? 0 : durations[durations.size() / 2];
  const std::optional<ActiveRun> run = TRY(ActiveRuns(session.store).Find(stored.definition.name));
  metrics.Set("MedianRuntimeSeconds", median);
  metrics.Set("StillEstimating", run && durations.empty());
  metrics.Set("TimeLeftSeconds", run ? std::max(median - InSeconds(session.now - run->start_time), 0.0) : 0.0);
  return metrics;
}

}  // namespace

Result<Json> ListCrawls(catalog::Session& session, Json& request) {
  constexpr std::int64_t kDefaultPageSize = 20;
  const StoredCrawler stored = TRY(Crawlers(session.store).Get(request["CrawlerName"].text()));
  const auto filters = TRY(glue::Input<std::vector<CrawlsFilter>>(request, "Filters"));
  for (const CrawlsFilter& filter : filters) {
    if (filter.is_numeric() && !ParseNumber<double>(filter.value)) {
      return Fail(ErrorKind::kInvalidInput, "The filter value '{}' is not a number", Truncate(filter.value, 100))
          .Fix("write a time as milliseconds since 1970");
    }
  }
  const auto read = [&](std::string_view, std::string_view row) -> Result<std::optional<PastCrawl>> {
    const PastCrawl crawl = TRY(EntryOf(row)).crawl;
    const bool passes = std::ranges::all_of(filters, [&](const CrawlsFilter& filter) { return filter.Passes(crawl); });
    return passes ? std::optional(crawl) : std::nullopt;
  };
  const catalog::PageRequest page = TRY(glue::PageRequestOf(request, kDefaultPageSize));
  return glue::PageReply("Crawls", TRY(catalog::ListPage<PastCrawl>(session.store, stored.history(), page, read,
                                                                    catalog::Order::kDescending)));
}

Result<Json> GetCrawlerMetrics(catalog::Session& session, Json& request) {
  constexpr std::int64_t kDefaultPageSize = 1000;
  const std::vector<std::string> names = request["CrawlerNameList"].texts();
  const auto show = [&](const StoredCrawler& stored) -> Result<std::optional<Json>> {
    if (!names.empty() && !std::ranges::contains(names, stored.definition.name)) return std::nullopt;
    return TRY(MetricsOf(session, stored));
  };
  const catalog::PageRequest page = TRY(glue::PageRequestOf(request, kDefaultPageSize));
  return glue::PageReply("CrawlerMetricsList", TRY(Crawlers(session.store).List<Json>(page, show)));
}

Result<Json> GetCrawlReport(catalog::Session& session, Json& request) {
  const std::string& name = request["CrawlerName"].text();
  const StoredCrawler stored = TRY(Crawlers(session.store).Get(name));
  Json reply = glue::Done();
  if (const std::optional<ActiveRun> run = TRY(ActiveRuns(session.store).Find(name))) {
    reply.Set("Progress", AsJson(run->progress));
  }
  TRY(session.store.Scan(stored.history(), {}, catalog::Order::kDescending,
                         [&](auto key, std::string_view row) -> Result<bool> {
                           if (!key.ends_with(request["CrawlId"].text())) return true;
                           reply.Set("Crawl", AsJson(TRY(EntryOf(row)).crawl));
                           const std::string_view report = catalog::Record::Split(row).document;
                           if (!report.empty()) reply.Set("Report", Json::Raw(std::string(report)));
                           return false;
                         }));
  return reply;
}

Result<> ExpireHistory(catalog::Transaction& store, Millis now, Millis log_retention) {
  const auto older_than = [&](Millis age) {
    return catalog::KeyRange{.end = SortableBytes(static_cast<std::uint64_t>(std::max<Millis>(now - age, 0)))};
  };
  for (const auto& [name, stored] : TRY(Crawlers(store).All())) {
    TRY(store.EraseRange(stored.history(), older_than(kRunRetention)));
    TRY(store.EraseRange(stored.log(), older_than(log_retention)));
  }
  return {};
}

}  // namespace limno::crawlers
