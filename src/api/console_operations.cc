#include "api/console_operations.h"

#include <algorithm>

#include "base/location.h"
#include "crawl/crawl.h"
#include "crawl/insight/explain.h"
#include "crawl/insight/lake_map.h"
#include "crawlers/crawler_definitions.h"
#include "crawlers/cron.h"
#include "objects/stores.h"
#include "schema/type_text.h"

namespace limno::api {
namespace {

Result<std::shared_ptr<const crawl::Lake>> LakeHolding(const Errand& errand, const std::string& url,
                                                       const Json& request) {
  std::vector<crawl::Scope> scopes = TRY(crawl::RememberedScopes(errand.catalog));
  std::erase_if(scopes, [&](const crawl::Scope& scope) {
    return request["CrawlerName"] && request["CrawlerName"] != scope.crawler;
  });
  const crawl::Scope* scope = crawl::ScopeHolding(scopes, url, request["DatabaseName"].text());
  if (scope == nullptr)
    return Fail(ErrorKind::kNotFound, "no crawl of it is remembered").About(url).Fix("crawl it first");
  return errand.services.lakes.Get(errand.catalog, *scope);
}

Json TreeOf(const schema::Type& type) {
  if (!type.is_nested()) return catalog::Reply("Kind", type.ToString());
  Json tree = Json::Object{{"Kind", schema::KindName(type.kind())}, {"Children", Json::Array{}}};
  for (const schema::Field& field : type.children()) {
    Json child = TreeOf(field.type);
    child.Set("Name", field.name);
    tree.At("Children").Append(std::move(child));
  }
  return tree;
}

// Reads the target as a crawl would, so that every spelling of its path is understood.
bool TargetLiesAt(std::string_view kind, const Json& target, std::string_view folder) {
  const Result<crawl::CrawlSettings> alone = crawl::ReadCrawler(
      Json::Object{{"DatabaseName", "any"}, {"Targets", catalog::Reply(kind, Json::Array(1, target))}});
  return alone &&
         std::ranges::any_of(alone->targets, [&](const crawl::Target& it) { return AsFolder(it.url) == folder; });
}

}  // namespace

Result<Json> DescribeServer(const Errand& errand, Json& /*request*/) {
  const objects::AccessPolicy& policy = errand.services.policy;
  Json reply = catalog::Reply("CatalogId", errand.services.settings.account_id);
  if (policy.local_folders) reply.Set("LocalFolders", *policy.local_folders);
  if (policy.s3_folders) reply.Set("S3Folders", *policy.s3_folders);
  return reply;
}

Result<Json> DescribeTypes(const Errand& /*errand*/, Json& request) {
  Json::Array types;
  for (const Json& text : request["Types"].items()) {
    const Result<schema::Type> type = schema::ParseType(text.text());
    types.push_back(type ? catalog::Reply("Tree", TreeOf(*type)) : catalog::Reply("Problem", type.error().ToString()));
    types.back().Set("Text", text);
  }
  return catalog::Reply("Types", std::move(types));
}

Result<Json> DescribeSchedule(catalog::Session& session, Json& request) {
  const crawlers::Cron cron = TRY(crawlers::Cron::Parse(request["Schedule"].text()));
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
  const crawl::CrawlSettings settings = TRY(crawlers::CheckCrawler(crawler, services.policy));
  crawl::Progress progress{.shutdown = &services.is_stopping};
  const Result<crawl::CrawlReport> report =
      ++services.previews > kMaxPreviews
          ? Fail(ErrorKind::kLimitExceeded, "{} previews are running already", kMaxPreviews).Code("ThrottlingException")
          : Crawl(errand.catalog, *objects::MakeObjectStore(services.policy, [&] { return !progress.Check(); }),
                  settings, {.progress = progress, .dry_run = true});
  --services.previews;
  // A target that cannot be reached is the preview's result, not a fault of the server.
  if (!report && report.error().code.empty())
    return catalog::Reply("Report", crawl::ToJson(crawl::CrawlReport{.is_dry_run = true, .failure = report.error()}));
  return catalog::Reply("Report", crawl::ToJson(TRY(report)));
}

Result<Json> CheckRequest(const Errand& errand, Json& request) {
  const Operation& operation = *TRY(FindOperation(request["Operation"].text()));
  const Result<> outcome =
      errand.services.store.Transact(catalog::Access::kWrite, [&](catalog::Transaction& store) -> Result<> {
        Context context{{store, errand.services.settings, errand.caller, Now()}, errand.services, true};
        TRY(InvokeIn(context, operation, request.At("Request")));
        return Fail(ErrorKind::kCancelled, "rolled back");
      });
  if (outcome.error().kind == ErrorKind::kUnavailable) return std::unexpected(outcome.error());
  return outcome.error().kind == ErrorKind::kCancelled ? catalog::Done()
                                                       : catalog::Reply("Problem", outcome.error().ToString());
}

Result<Json> ListLakes(const Errand& errand, Json& /*request*/) {
  Json::Array lakes;
  for (const crawl::Scope& scope : TRY(crawl::RememberedScopes(errand.catalog))) {
    lakes.emplace_back(
        Json::Object{{"CrawlerName", scope.crawler}, {"DatabaseName", scope.database}, {"Path", scope.target}});
  }
  return catalog::Reply("Lakes", std::move(lakes));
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
  const crawl::MapPage page{.after = request["After"].text(),
                            .only = request["Name"].text(),
                            .limit = static_cast<std::size_t>(request["MaxResults"].integer(200))};
  return Json::Object{{"Root", lake->survey().root},
                      {"CrawlerName", lake->scope().crawler},
                      {"DatabaseName", lake->scope().database},
                      {"Folder", crawl::MapFolder(*lake, folder, page)},
                      {"Findings", std::move(findings)}};
}

Result<Json> Explain(const Errand& errand, Json& request) {
  if (request["Path"]) {
    const std::string url = TRY(CanonicalUrl(request["Path"].text()));
    return catalog::Reply("Explanation", TRY(crawl::ExplainPath(*TRY(LakeHolding(errand, url, request)), url)));
  }
  const Json lookup = Json::Object{{"DatabaseName", request["DatabaseName"]}, {"Name", request["TableName"]}};
  const crawl::ExistingTable table = crawl::ExistingTable::Of(TRY(errand.catalog.Call("GetTable", lookup))["Table"]);
  return catalog::Reply("Explanation",
                        TRY(crawl::ExplainTable(*TRY(LakeHolding(errand, table.location, request)), table.name)));
}

Result<Json> SetCrawlerExclusion(Context& context, Json& request) {
  Json update = catalog::Reply("Name", request["CrawlerName"]);
  Json targets = TRY(crawlers::GetCrawler(context, update)).Take("Crawler").Take("Targets");
  const std::string folder = AsFolder(TRY(CanonicalUrl(request["Path"].text())));
  bool is_found = false;
  for (const char* kind : {"S3Targets", "IcebergTargets", "HudiTargets"}) {
    for (Json& target : targets.At(kind).MutableItems()) {
      if (!TargetLiesAt(kind, target, folder)) continue;
      is_found = true;
      Json::Array& patterns = target.At("Exclusions").MutableItems();
      std::erase(patterns, request["Pattern"]);
      if (request["Excluded"].boolean()) patterns.push_back(request["Pattern"]);
    }
  }
  if (!is_found) {
    return Fail(ErrorKind::kNotFound, "the crawler has no target here that takes exclusions")
        .About(folder)
        .Fix("edit the crawler's targets");
  }
  update.Set("Targets", std::move(targets));
  return crawlers::UpdateCrawler(context, update, context.services.policy);
}

}  // namespace limno::api
