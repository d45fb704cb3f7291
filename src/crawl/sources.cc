#include "crawl/sources.h"

#include <algorithm>

#include "base/digest.h"
#include "base/location.h"
#include "base/version.h"
#include "classify/registry/classifiers.h"
#include "crawl/plan/existing_tables.h"
#include "crawl/scan/glob.h"
#include "crawl/targets.h"
#include "crawl/widening.h"

namespace limno::crawl {
namespace {

Result<Source> SourceOfTable(glue::Client& catalog, const CatalogTarget& target) {
  const std::string name = target.database + '.' + target.table;
  const Json table = TRY(glue::CallIfExists(catalog, "GetTable",
                                            Json::Object{{"DatabaseName", target.database}, {"Name", target.table}}))
                         .Take("Table");
  if (!table)
    return Fail(ErrorKind::kNotFound, "there is no such table").About(name).Fix("create it, or crawl its location");
  const std::string location = ExistingTable::Of(table).location;
  if (!location.contains("://")) {
    return Fail(ErrorKind::kInvalidInput, "it has no location to crawl")
        .About(name)
        .Fix("name a table of files, not a view or a link");
  }
  // Without the slash, it may be a file.
  std::string url = TRY(CanonicalUrl(location));
  if (!ParentFolder(url).empty()) url.pop_back();
  return Source{.target = {.url = url}, .scope = {.database = target.database}, .only_table = target.table};
}

Result<std::deque<Source>> FileSources(glue::Client& catalog, const CrawlSettings& settings, CrawlReport& report) {
  std::deque<Source> sources;
  for (const CatalogTarget& target : settings.catalog_targets) sources.push_back(TRY(SourceOfTable(catalog, target)));
  std::vector<Target> targets = settings.targets;
  if (!targets.empty() && settings.grouping.finds_roots_itself()) {
    const auto existing = TRY(ListExistingTables(catalog, settings.database));
    for (Target& target : targets) {
      const std::string given = target.url;
      if (const ExistingTable* table = TRY(WidenToTable(catalog, settings.database, existing, target))) {
        report.remarks.push_back(
            fmt::format("{} is a part of the table {}, so all of {} was crawled", given, table->name, target.url));
      }
    }
    TRY(SeparateTargets(targets, settings.grouping));
  }
  for (Target& target : targets)
    sources.push_back({.target = std::move(target), .scope = {.database = settings.database}});
  return sources;
}

void Count(const Survey& survey, CrawlReport& report) {
  for (const FolderSummary& folder : survey.folders) {
    for (const auto& [verdict, totals] : folder.groups()) {
      report.files += totals.files;
      report.bytes += totals.bytes;
      const bool is_ignored = verdict->status == Status::kEmpty || verdict->status == Status::kNoTable ||
                              verdict->status > Status::kNotSampled;
      if (is_ignored) report.ignored[verdict->reason] += totals.files;
    }
  }
}

}  // namespace

std::uint64_t Fingerprint(Json::Array classifiers, bool full_scan) {
  for (Json& definition : classifiers) {
    for (auto& [kind, members] : definition.MutableMembers()) {
      for (const char* name : {"CreationTime", "LastUpdated", "Version"}) members.Take(name);
    }
  }
  return Hash(Json(Json::Array{kVersion, classify::kClassifierRevision, full_scan, std::move(classifiers)}).Dump());
}

Result<Json::Array> ClassifierDefinitions(glue::Client& catalog, const CrawlSettings& settings) {
  Json::Array definitions = settings.classifiers;
  for (const std::string& name : settings.classifier_names) {
    definitions.push_back(TRY(catalog.Call("GetClassifier", Json::Object{{"Name", name}})).Take("Classifier"));
  }
  return definitions;
}

Result<std::deque<Source>> ReadSources(glue::Client& catalog, objects::ObjectStore& objects,
                                       const CrawlSettings& settings, const CrawlOptions& options,
                                       CrawlReport& report) {
  const Json::Array definitions = TRY(ClassifierDefinitions(catalog, settings));
  const auto classifier = TRY(classify::MakeClassifiers(definitions));
  std::deque<Source> sources = TRY(FileSources(catalog, settings, report));
  for (Source& source : sources) {
    const Target& target = source.target;
    source.scope = {.crawler = settings.policy.crawler_name,
                    .database = source.scope.database,
                    .target = AsFolder(target.url),
                    .table_format = target.table_format,
                    .fingerprint = Fingerprint(definitions, settings.full_scan),
                    .grouping = source.only_table.empty() ? settings.grouping : GroupingOptions(),
                    .table_prefix = settings.table_prefix};
    TRY(catalog.Transact(catalog::Access::kRead, [&](glue::Client&, catalog::Transaction& notes) -> Result<> {
      source.recalled = TRY(Recall(notes, source.scope));
      return {};
    }));
    Result<Survey> survey = options.surveyed ? options.surveyed(target)
                                             : Scan(objects, target,
                                                    {.classifier = *classifier,
                                                     .limits = {.full_scan = settings.full_scan},
                                                     .progress = options.progress,
                                                     .previous = source.recalled ? &*source.recalled : nullptr,
                                                     .new_folders_only = settings.new_folders_only});
    // A table may well be created before its folder is.
    const bool is_yet_to_come = !survey && survey.error().kind == ErrorKind::kNotFound && !source.only_table.empty();
    source.survey = is_yet_to_come ? Survey{.root = AsFolder(target.url)} : TRY(std::move(survey));
    source.is_empty = source.survey.folders.empty();
    if (source.is_empty && options.fail_on_empty_prefix && target.url.starts_with(kS3Scheme) && !source.recalled &&
        source.only_table.empty() && !ParentFolder(target.url).empty()) {
      return Fail(ErrorKind::kNotFound, "there are no objects under this prefix")
          .About(target.url)
          .Fix("check the path");
    }
    Count(source.survey, report);
  }
  for (const Json& target : settings.jdbc_targets) {
    TRY(options.progress.Check());
    const Json connection =
        TRY(catalog.Call("GetConnection", Json::Object{{"Name", target["ConnectionName"]}})).Take("Connection");
    const Exclusions exclusions = TRY(Exclusions::Compile(target["Exclusions"].texts()));
    const auto is_excluded = [exclusions](std::string_view path) { return exclusions.MatchFile(path) != nullptr; };
    databases::JdbcSource tables = TRY(databases::ReadJdbcTarget(connection, target, is_excluded));
    sources.push_back({.scope = {.database = settings.database}, .jdbc = std::move(tables)});
  }
  report.opened = options.progress.opened;
  return sources;
}

}  // namespace limno::crawl
