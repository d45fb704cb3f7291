#include "crawl/settings.h"

#include <algorithm>

#include "base/location.h"
#include "base/text.h"
#include "crawl/scan/glob.h"
#include "crawl/targets.h"

namespace limno::crawl {
namespace {

using enum ErrorKind;

Failure BadConfiguration(std::string_view why) {
  return Fail(kInvalidInput, "Crawler configuration not valid: {}", why);
}

Result<> CheckKeys(const Json& object, std::string_view path, std::initializer_list<std::string_view> known) {
  if (object && !object.is_object()) return BadConfiguration(fmt::format("{} must be an object", path));
  for (const auto& [name, value] : object.members()) {
    if (!std::ranges::contains(known, name)) return BadConfiguration(fmt::format("{} has no key {}", path, name));
  }
  return {};
}

// Whether a setting that has only one value is set.
Result<bool> IsSet(const Json& object, std::string_view name, std::string_view value) {
  if (object[name] && object[name].text() != value)
    return BadConfiguration(fmt::format("{} can only be {}", name, value));
  return object[name].is_string();
}

Result<int> Positive(const Json& object, std::string_view name) {
  const Json& value = object[name];
  if (value && (value.integer() < 1 || value.integer() > 1'000'000'000 ||
                value.number() != static_cast<double>(value.integer()))) {
    return BadConfiguration(fmt::format("{} must be a whole number above 0", name));
  }
  return static_cast<int>(value.integer());
}

Result<bool> Flag(const Json& object, std::string_view name, bool otherwise) {
  if (object[name] && !object[name].is_bool()) return BadConfiguration(fmt::format("{} must be true or false", name));
  return object[name].boolean(otherwise);
}

Result<> ReadConfiguration(const std::string& text, CrawlSettings& settings) {
  if (text.empty()) return {};
  const Result<Json> parsed = Json::Parse(text);
  if (!parsed) return BadConfiguration("it is " + parsed.error().cause);
  const Json& root = *parsed;
  const Json& output = root["CrawlerOutput"];
  TRY(CheckKeys(root, "the configuration", {"Version", "Grouping", "CrawlerOutput", "CreatePartitionIndex", "Limno"}));
  TRY(CheckKeys(root["Grouping"], "Grouping", {"TableGroupingPolicy", "TableLevelConfiguration"}));
  TRY(CheckKeys(output, "CrawlerOutput", {"Tables", "Partitions"}));
  TRY(CheckKeys(output["Tables"], "Tables", {"AddOrUpdateBehavior", "TableThreshold"}));
  TRY(CheckKeys(output["Partitions"], "Partitions", {"AddOrUpdateBehavior"}));
  TRY(CheckKeys(root["Limno"], "Limno", {"Rules", "FullScan"}));
  if (root["Version"].number() != 1) return BadConfiguration("Version is required, and must be the number 1.0");
  const Json& rules = root["Limno"]["Rules"];
  if (rules && rules != "auto" && rules != "glue") return BadConfiguration("Rules must be auto or glue");

  settings.grouping = {
      .rules = rules == "glue" ? Rules::kGlue : Rules::kAuto,
      .combine_compatible_schemas = TRY(IsSet(root["Grouping"], "TableGroupingPolicy", "CombineCompatibleSchemas")),
      .table_level = TRY(Positive(root["Grouping"], "TableLevelConfiguration"))};
  settings.table_threshold = TRY(Positive(output["Tables"], "TableThreshold"));
  settings.policy.merge_new_columns = TRY(IsSet(output["Tables"], "AddOrUpdateBehavior", "MergeNewColumns"));
  settings.policy.inherit_from_table = TRY(IsSet(output["Partitions"], "AddOrUpdateBehavior", "InheritFromTable"));
  settings.policy.create_partition_index = TRY(Flag(root, "CreatePartitionIndex", true));
  settings.full_scan = TRY(Flag(root["Limno"], "FullScan", false));
  return {};
}

Result<Target> ReadTarget(const std::string& path, const Json& definition) {
  if (path.empty()) return Fail(kInvalidInput, "A target needs a path");
  // As in Glue, a path without a scheme names a bucket.
  const bool is_bare = !path.starts_with('/') && !path.starts_with("file:") && !path.contains("://");
  Target target{.url = TRY(CanonicalUrl(is_bare ? std::string(kS3Scheme) + path : path)),
                .exclusions = definition["Exclusions"].texts()};
  TRY(Exclusions::Compile(target.exclusions));
  const std::int64_t sample_size = definition["SampleSize"].integer();
  if (definition["SampleSize"] && (sample_size < 1 || sample_size > 249))
    return Fail(kInvalidInput, "SampleSize must be from 1 to 249");
  target.sample_size = static_cast<std::size_t>(sample_size);
  return target;
}

Result<> ReadTableFormatTargets(const Json& targets, std::string_view paths_member, classify::TableFormat format,
                                CrawlSettings& settings) {
  for (const Json& definition : targets.items()) {
    const std::int64_t depth = definition["MaximumTraversalDepth"].integer(10);
    if (depth < 1 || depth > 20) return Fail(kInvalidInput, "MaximumTraversalDepth must be from 1 to 20");
    if (definition["WriteManifest"].boolean())
      settings.remarks.emplace_back(
          "WriteManifest is ignored: source data is only read, and Delta tables are registered natively");
    for (const Json& path : definition[paths_member].items()) {
      Target& target = settings.targets.emplace_back(TRY(ReadTarget(path.text(), definition)));
      target.table_format = format;
      target.max_depth = static_cast<int>(depth);
    }
  }
  return {};
}

Result<> ReadTargets(const Json& targets, CrawlSettings& settings) {
  for (const char* kind : {"DynamoDBTargets", "MongoDBTargets"}) {
    if (!targets[kind].items().empty()) {
      return Fail(kUnsupported, "{} are not supported", kind)
          .Fix("use S3, catalog, JDBC, Iceberg, Delta or Hudi targets");
    }
  }
  for (const Json& definition : targets["S3Targets"].items())
    settings.targets.push_back(TRY(ReadTarget(definition["Path"].text(), definition)));
  TRY(ReadTableFormatTargets(targets["IcebergTargets"], "Paths", classify::TableFormat::kIceberg, settings));
  TRY(ReadTableFormatTargets(targets["DeltaTargets"], "DeltaTables", classify::TableFormat::kDelta, settings));
  TRY(ReadTableFormatTargets(targets["HudiTargets"], "Paths", classify::TableFormat::kHudi, settings));

  settings.jdbc_targets = targets["JdbcTargets"].items();
  for (const Json& target : settings.jdbc_targets) {
    if (target["ConnectionName"].text().empty() || target["Path"].text().empty())
      return Fail(kInvalidInput, "A JDBC target needs a ConnectionName and a Path");
    TRY(Exclusions::Compile(target["Exclusions"].texts()));
  }
  for (const Json& target : targets["CatalogTargets"].items()) {
    for (const Json& table : target["Tables"].items())
      settings.catalog_targets.push_back({ToLower(target["DatabaseName"].text()), ToLower(table.text())});
  }
  const bool has_sources = !settings.targets.empty() || !settings.jdbc_targets.empty();
  if (!has_sources && settings.catalog_targets.empty()) return Fail(kInvalidInput, "Targets are not defined");
  if (has_sources && !settings.catalog_targets.empty())
    return Fail(kInvalidInput, "Catalog targets cannot be mixed with other kinds of target");
  if (has_sources && settings.database.empty())
    return Fail(kInvalidInput, "DatabaseName is required unless all targets are catalog targets");
  return {};
}

Result<> ReadPolicies(const Json& crawler, CrawlSettings& settings) {
  const std::string& on_delete = crawler["SchemaChangePolicy"]["DeleteBehavior"].text();
  settings.policy.updates = crawler["SchemaChangePolicy"]["UpdateBehavior"] != "LOG";
  settings.policy.on_delete = on_delete == "LOG"                    ? OnDelete::kLog
                              : on_delete == "DELETE_FROM_DATABASE" ? OnDelete::kDelete
                                                                    : OnDelete::kDeprecate;
  const std::string& recrawl = crawler["RecrawlPolicy"]["RecrawlBehavior"].text();
  settings.new_folders_only = recrawl == "CRAWL_NEW_FOLDERS_ONLY";
  if (settings.new_folders_only && (settings.policy.updates || settings.policy.on_delete != OnDelete::kLog)) {
    return Fail(kInvalidInput, "With CRAWL_NEW_FOLDERS_ONLY, both behaviours of the SchemaChangePolicy must be LOG");
  }
  if (settings.new_folders_only && settings.targets.empty())
    return Fail(kInvalidInput, "CRAWL_NEW_FOLDERS_ONLY needs S3 targets");
  if (recrawl == "CRAWL_EVENT_MODE") {
    settings.remarks.emplace_back(
        "Crawl is not running in S3 event mode: Limno reads no queue, and finds the changes by listing");
  }
  return {};
}

}  // namespace

Result<CrawlSettings> ReadCrawler(const Json& crawler) {
  CrawlSettings settings{.definition = crawler,
                         .database = ToLower(crawler["DatabaseName"].text()),
                         .table_prefix = crawler["TablePrefix"].text(),
                         .classifier_names = crawler["Classifiers"].texts(),
                         .policy = {.crawler_name = crawler["Name"].text()}};
  TRY(ReadTargets(crawler["Targets"], settings));
  TRY(ReadConfiguration(crawler["Configuration"].text(), settings));
  TRY(ReadPolicies(crawler, settings));
  TRY(SeparateTargets(settings.targets, settings.grouping));
  return settings;
}

}  // namespace limno::crawl
