#include "crawlers/crawler_definitions.h"

#include <algorithm>

#include "catalog/tags.h"
#include "catalog/trash.h"
#include "crawl/memory.h"
#include "crawlers/cron.h"
#include "crawlers/records.h"
#include "crawlers/runs.h"

namespace limno::crawlers {
namespace {

Failure Refuse(std::string_view code, std::string_view name, std::string_view why) {
  return Fail(ErrorKind::kInvalidInput, "Crawler with name {} {}", name, why).Code(code);
}

// An empty expression removes the schedule. One that was stopped stays so while its expression does.
void SetSchedule(Json& crawler, const std::string& expression) {
  if (expression == crawler["Schedule"]["ScheduleExpression"].text()) return;
  crawler.Set("Schedule",
              expression.empty() ? Json() : Json::Object{{"ScheduleExpression", expression}, {"State", "SCHEDULED"}});
}

// Members that the request leaves out keep their values.
void Apply(Json& request, Json& crawler) {
  request.Take("Tags");
  if (const Json schedule = request.Take("Schedule")) SetSchedule(crawler, schedule.text());
  if (const std::string role = request["Role"].text(); role.starts_with("arn:") && role.contains(":role/")) {
    request.Set("Role", role.substr(role.find(":role/") + 6));  // As Glue does, and as Terraform expects.
  }
  for (auto& [name, value] : request.MutableMembers()) crawler.Set(name, std::move(value));
  for (const char* kind : {"S3Targets", "JdbcTargets", "MongoDBTargets", "DynamoDBTargets", "CatalogTargets",
                           "DeltaTargets", "IcebergTargets", "HudiTargets"}) {
    crawler.At("Targets").SetDefault(kind, Json::Array{});
  }
  for (Json& target : crawler.At("Targets").At("S3Targets").MutableItems())
    target.SetDefault("Exclusions", Json::Array{});
  const bool has_catalog_targets = !crawler["Targets"]["CatalogTargets"].items().empty();
  crawler.SetDefault("Classifiers", Json::Array{});
  crawler.At("RecrawlPolicy").SetDefault("RecrawlBehavior", "CRAWL_EVERYTHING");
  crawler.At("SchemaChangePolicy").SetDefault("UpdateBehavior", "UPDATE_IN_DATABASE");
  crawler.At("SchemaChangePolicy").SetDefault("DeleteBehavior", has_catalog_targets ? "LOG" : "DEPRECATE_IN_DATABASE");
  crawler.At("LineageConfiguration").SetDefault("CrawlerLineageSettings", "DISABLE");
  crawler.SetDefault("LakeFormationConfiguration",
                     Json::Object{{"UseLakeFormationCredentials", false}, {"AccountId", ""}});
}

Result<> Save(catalog::Session& session, Json& stored) {
  Json& crawler = stored.At("Crawler");
  crawler.Set("LastUpdated", session.seconds());
  crawler.Set("Version", crawler["Version"].integer() + 1);
  TRY(PlanNextFiring(session.store, crawler, session.now));
  return Crawlers(session.store).Put(crawler["Name"].text(), stored);
}

Result<Json> Render(catalog::Session& session, Json stored) {
  Json crawler = stored.Take("Crawler");
  const Json run = TRY(ActiveRuns(session.store).Find(crawler["Name"].text()));
  crawler.Set("State", run ? run["State"] : "READY");
  crawler.Set("CrawlElapsedTime", run ? std::max<Millis>(session.now - run["StartTime"].integer(), 0) : 0);
  crawler.Set("LastCrawl", stored.Take("LastCrawl"));
  return crawler;
}

Result<Json> SwitchSchedule(catalog::Session& session, const Json& request, bool on) {
  const std::string& name = request["CrawlerName"].text();
  Json stored = TRY(Crawlers(session.store).Get(name));
  Json& crawler = stored.At("Crawler");
  if (on && !crawler["Schedule"]) return Refuse("NoScheduleException", name, "has no schedule");
  if (on == (crawler["Schedule"]["State"] == "SCHEDULED")) {
    return on ? Refuse("SchedulerRunningException", name, "is scheduled already")
              : Refuse("SchedulerNotRunningException", name, "is not scheduled");
  }
  crawler.At("Schedule").Set("State", on ? "SCHEDULED" : "NOT_SCHEDULED");
  TRY(PlanNextFiring(session.store, crawler, session.now));
  TRY(Crawlers(session.store).Put(name, stored));
  return catalog::Done();
}

}  // namespace

Result<crawl::CrawlSettings> CheckCrawler(const Json& crawler, const objects::AccessPolicy& policy) {
  crawl::CrawlSettings settings = TRY(crawl::ReadCrawler(crawler));
  for (const crawl::Target& target : settings.targets) {
    if (const Result<> allowed = policy.Check(target.url); !allowed)
      return Failure(allowed.error()).Code("InvalidInputException");
  }
  return settings;
}

Result<> PlanNextFiring(catalog::Transaction& store, const Json& crawler, Millis now) {
  std::optional<Millis> next;
  if (crawler["Schedule"]) next = TRY(Cron::Parse(crawler["Schedule"]["ScheduleExpression"].text())).NextAfter(now);
  return Schedules(store).Put(crawler["Name"].text(), next && crawler["Schedule"]["State"] == "SCHEDULED"
                                                          ? catalog::Reply("Next", *next)
                                                          : Json());
}

Result<Json> CreateCrawler(catalog::Session& session, Json& request, const objects::AccessPolicy& policy) {
  const std::string name = request["Name"].text();
  const std::int64_t id = TRY(session.store.NextId());
  Json stored = Json::Object{{"Id", id}, {"Crawler", catalog::Reply("CreationTime", session.seconds())}};
  TRY(Crawlers(session.store).Create(name, stored));
  TRY(catalog::ReplaceTags(session, "crawler/" + name, request["Tags"]));
  Apply(request, stored.At("Crawler"));
  TRY(CheckCrawler(stored["Crawler"], policy));
  TRY(Save(session, stored));
  return catalog::Done();
}

Result<Json> UpdateCrawler(catalog::Session& session, Json& request, const objects::AccessPolicy& policy) {
  Json stored = TRY(IdleCrawler(session.store, request["Name"].text()));
  Apply(request, stored.At("Crawler"));
  TRY(CheckCrawler(stored["Crawler"], policy));
  TRY(Save(session, stored));
  return catalog::Done();
}

Result<Json> DeleteCrawler(catalog::Session& session, Json& request) {
  const std::string& name = request["Name"].text();
  const Json stored = TRY(IdleCrawler(session.store, name));
  TRY(Crawlers(session.store).Delete(name));
  TRY(Schedules(session.store).Put(name, {}));
  TRY(catalog::Discard(session.store, HistoryOf(stored)));
  TRY(catalog::Discard(session.store, LogOf(stored)));
  TRY(crawl::Forget(session.store, name));
  TRY(catalog::ReplaceTags(session, "crawler/" + name, {}));
  return catalog::Done();
}

Result<Json> GetCrawler(catalog::Session& session, Json& request) {
  return catalog::Reply("Crawler", TRY(Render(session, TRY(Crawlers(session.store).Get(request["Name"].text())))));
}

Result<Json> GetCrawlers(catalog::Session& session, Json& request) {
  return Crawlers(session.store).List(request, "Crawlers", [&](Json stored) {
    return Render(session, std::move(stored));
  });
}

Result<Json> BatchGetCrawlers(catalog::Session& session, Json& request) {
  Json reply = Json::Object{{"Crawlers", Json::Array{}}, {"CrawlersNotFound", Json::Array{}}};
  for (const Json& name : request["CrawlerNames"].items()) {
    if (Json stored = TRY(Crawlers(session.store).Find(name.text()))) {
      reply.At("Crawlers").Append(TRY(Render(session, std::move(stored))));
    } else {
      reply.At("CrawlersNotFound").Append(name);
    }
  }
  return reply;
}

Result<Json> ListCrawlers(catalog::Session& session, Json& request) {
  return Crawlers(session.store).List(request, "CrawlerNames", [&](const Json& stored) -> Result<Json> {
    const Json& name = stored["Crawler"]["Name"];
    const Json tags = request["Tags"] ? TRY(catalog::TagsOf(session, "crawler/" + name.text())) : Json();
    const auto has_tag = [&](const Json::Member& tag) { return tags[tag.first] == tag.second; };
    return std::ranges::all_of(request["Tags"].members(), has_tag) ? name : Json();
  });
}

Result<Json> UpdateCrawlerSchedule(catalog::Session& session, Json& request) {
  Json stored = TRY(Crawlers(session.store).Get(request["CrawlerName"].text()));
  SetSchedule(stored.At("Crawler"), request["Schedule"].text());
  TRY(Save(session, stored));
  return catalog::Done();
}

Result<Json> StartCrawlerSchedule(catalog::Session& session, Json& request) {
  return SwitchSchedule(session, request, true);
}
Result<Json> StopCrawlerSchedule(catalog::Session& session, Json& request) {
  return SwitchSchedule(session, request, false);
}

}  // namespace limno::crawlers
