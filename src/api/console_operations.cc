#include "api/console_operations.h"

#include <algorithm>

#include "crawl/crawl.h"
#include "crawl/insight/explain.h"
#include "crawl/insight/lake_map.h"
#include "crawlers/crawler_definitions.h"
#include "crawlers/cron.h"
#include "objects/location.h"
#include "objects/stores.h"

namespace limno {
namespace {

Result<std::shared_ptr<const Lake>> LakeHolding(const Errand& errand, const std::string& url, const Json& request) {
  std::vector<Scope> scopes = TRY(RememberedScopes(errand.catalog));
  std::erase_if(scopes,
                [&](const Scope& scope) { return request["CrawlerName"] && request["CrawlerName"] != scope.crawler; });
  const Scope* scope = ScopeHolding(scopes, url, request["DatabaseName"].text());
  if (scope == nullptr)
    return Fail(ErrorKind::kNotFound, "no crawl of it is remembered").About(url).Fix("crawl it first");
  return errand.services.lakes.Get(errand.catalog, *scope);
}

}  // namespace

Result<Json> DescribeSchedule(Session& session, Json& request) {
  const Cron cron = TRY(Cron::Parse(request["Schedule"].text()));
  Json::Array runs;
  for (auto next = cron.NextAfter(session.now); next && runs.size() < 5; next = cron.NextAfter(*next))
    runs.emplace_back(*next / kSecond);
  return Json::Object{{"Words", cron.InWords()}, {"NextRuns", std::move(runs)}};
}

Result<Json> PreviewCrawl(const Errand& errand, Json& request) {
  constexpr int kMaxPreviews = 2;
  Services& services = errand.services;
  if (request["Crawler"] && errand.caller.read_only)
    return Fail(ErrorKind::kAccessDenied, "A read-only key can preview only a stored crawler");
  const Json crawler =
      request["Crawler"] ? request["Crawler"] : TRY(errand.catalog.Call("GetCrawler", request)).Take("Crawler");
  const CrawlSettings settings = TRY(CheckCrawler(crawler, services.policy));
  Progress progress{.shutdown = &services.is_stopping};
  const Result<CrawlReport> report =
      ++services.previews > kMaxPreviews
          ? Fail(ErrorKind::kLimitExceeded, "{} previews are running already", kMaxPreviews).Code("ThrottlingException")
          : Crawl(errand.catalog, *MakeObjectStore(services.policy), settings, {.progress = progress, .dry_run = true});
  --services.previews;
  // A target that cannot be reached is the preview's result, not a fault of the server.
  if (!report && report.error().code.empty())
    return Reply("Report", ToJson(CrawlReport{.is_dry_run = true, .failure = report.error()}));
  return Reply("Report", ToJson(TRY(report)));
}

Result<Json> CheckRequest(const Errand& errand, Json& request) {
  const Operation& operation = *TRY(FindOperation(request["Operation"].text()));
  const Result<> outcome = errand.services.store.Transact(Access::kWrite, [&](Transaction& store) -> Result<> {
    Context context{{store, errand.services.settings, errand.caller, Now()}, errand.services, true};
    TRY(InvokeIn(context, operation, request.At("Request")));
    return Fail(ErrorKind::kCancelled, "rolled back");
  });
  if (outcome.error().kind == ErrorKind::kUnavailable) return std::unexpected(outcome.error());
  return outcome.error().kind == ErrorKind::kCancelled ? Done() : Reply("Problem", outcome.error().ToString());
}

Result<Json> ListLakes(const Errand& errand, Json& /*request*/) {
  Json::Array lakes;
  for (const Scope& scope : TRY(RememberedScopes(errand.catalog))) {
    lakes.emplace_back(
        Json::Object{{"CrawlerName", scope.crawler}, {"DatabaseName", scope.database}, {"Path", scope.target}});
  }
  return Reply("Lakes", std::move(lakes));
}

Result<Json> GetLakeFolder(const Errand& errand, Json& request) {
  constexpr std::size_t kMaxFindings = 200;
  const std::string url = AsFolder(TRY(CanonicalUrl(request["Path"].text())));
  const auto lake = TRY(LakeHolding(errand, url, request));
  const std::string& folder = lake->survey().is_of_one_file ? lake->survey().root : url;
  Json::Array findings;
  for (const Finding& finding : lake->findings()) {
    const auto lies_here = [&](const std::string& example) { return example.starts_with(folder); };
    if (findings.size() < kMaxFindings && std::ranges::any_of(finding.examples, lies_here))
      findings.push_back(ToJson(finding));
  }
  return Json::Object{{"Root", lake->survey().root},
                      {"CrawlerName", lake->scope().crawler},
                      {"DatabaseName", lake->scope().database},
                      {"Folder", MapFolder(*lake, folder, request["After"].text(),
                                           static_cast<std::size_t>(request["MaxResults"].integer(200)))},
                      {"Findings", std::move(findings)}};
}

Result<Json> Explain(const Errand& errand, Json& request) {
  if (request["Path"]) {
    const std::string url = TRY(CanonicalUrl(request["Path"].text()));
    return Reply("Explanation", TRY(ExplainPath(*TRY(LakeHolding(errand, url, request)), url)));
  }
  const Json lookup = Json::Object{{"DatabaseName", request["DatabaseName"]}, {"Name", request["TableName"]}};
  const ExistingTable table = ExistingTable::Of(TRY(errand.catalog.Call("GetTable", lookup))["Table"]);
  return Reply("Explanation", TRY(ExplainTable(*TRY(LakeHolding(errand, table.location, request)), table.name)));
}

}  // namespace limno
