#include <algorithm>
#include <array>

#include "base/text.h"
#include "catalog/partition_indexes.h"
#include "crawl/group/folder_names.h"
#include "crawl/plan/changes.h"
#include "crawl/plan/clashes.h"
#include "crawl/plan/definitions.h"
#include "crawl/plan/existing_tables.h"
#include "crawl/plan/misreading.h"
#include "crawl/plan/partition_sync.h"

namespace limno::crawl {
namespace {

// Against a remote catalog, someone may write between our read and our write.
constexpr int kMaxAttempts = 8;

Result<TableReport> RetryingConflicts(const std::function<Result<TableReport>(bool is_retry)>& attempt) {
  for (int attempts = 1;; ++attempts) {
    Result<TableReport> report = attempt(attempts > 1);
    const bool lost_race =
        !report && (report.error().kind == ErrorKind::kConflict || report.error().kind == ErrorKind::kAlreadyExists);
    if (!lost_race || attempts == kMaxAttempts) return report;
  }
}

Result<Json> ReadTable(const SyncContext& context, const std::string& name) {
  return TRY(glue::CallIfExists(context.client, "GetTable",
                                Json::Object{{"DatabaseName", context.database}, {"Name", name}}))
      .Take("Table");
}

// Only a change of the definition is worth a version; new counts are not.
Result<> WriteTable(const SyncContext& context, const Json& before, Json after, bool archives) {
  after.Set("LastAccessTime", context.now / kSecond);
  Json request = Json::Object{{"DatabaseName", context.database}, {"SkipArchive", !archives}};
  request.Set("VersionId", before["VersionId"]);
  request.Set("TableInput", std::move(after));
  TRY(context.client.Call("UpdateTable", std::move(request)));
  return {};
}

// Null takes the mark away.
void SetDeprecation(Json& table, const Json& since) {
  const bool is_marked =
      table["Parameters"][kDeprecatedByCrawler] || table["StorageDescriptor"]["Parameters"][kDeprecatedByCrawler];
  if (since || is_marked) EditParameters(table, [&](Json& parameters) { parameters.Set(kDeprecatedByCrawler, since); });
}

TableReport ReportOn(const SyncContext& context, const Json& table, TableAction action) {
  TableReport report{.database = context.database,
                     .name = table["Name"].text(),
                     .action = action,
                     .location = table["StorageDescriptor"]["Location"].text(),
                     .format = table["Parameters"]["classification"].text(),
                     .columns = table["StorageDescriptor"]["Columns"].items().size()};
  for (const Json& key : table["PartitionKeys"].items()) report.keys.push_back(key["Name"].text());
  if (context.keeps_definitions) report.definition = Json::Raw(table.Dump());
  return report;
}

Result<TableReport> MarkDeprecated(const SyncContext& context, const Json& current) {
  if (current["Parameters"][kDeprecatedByCrawler]) return ReportOn(context, current, TableAction::kMissing);
  Json deprecated = current;
  SetDeprecation(deprecated, std::to_string(context.now));
  TRY(WriteTable(context, current, deprecated, true));
  return ReportOn(context, deprecated, TableAction::kDeprecated);
}

// An engine that commits to a table knows its state better than a listing does: the newest metadata file may be one
// whose commit failed.
bool BelongsToAnEngine(const Json& current, const Json& base, const InferredTable& table) {
  const Json& parameters = current["Parameters"];
  if (parameters["metadata_location"]) {
    return parameters["previous_metadata_location"] ||
           parameters["metadata_location"] != base["Parameters"]["metadata_location"];
  }
  const bool is_delta = EqualsIgnoringCase(parameters["spark.sql.sources.provider"].text(), "delta");
  return !base && !parameters[kUpdatedByCrawler] && (is_delta || table.layout->format == "delta");
}

// Under MergeNewColumns, a table whose files are now read differently cannot be continued.
bool HasChangedFormat(const Json& current, const Json& inferred) {
  return std::ranges::any_of(std::array{"classification", "compressionType", "delimiter"}, [&](const char* name) {
    const Json& was = current["Parameters"][name];
    const Json& is = inferred["Parameters"][name];
    return was && is && was != is;
  });
}

class TableSync {
 public:
  TableSync(const SyncContext& context, InferredTable& table, const std::string& name)
      : context_(context),
        table_(table),
        name_(name),
        inferred_(TableDefinition(table, name, context.policy, context.marks)) {}

  Result<TableReport> Run(bool exists) {
    const Json current = exists ? TRY(ReadTable(context_, name_)) : Json();
    const std::string key = catalog::InferredTableKey(context_.database, name_);
    const auto noted = current ? TRY(context_.notes.Get(catalog::kInferredTables, key)) : std::nullopt;
    const Json memory = noted ? Json::Parse(*noted).value_or(Json()) : Json();
    base_ = memory["Table"];
    // Without a memory, as after an interrupted run against a remote catalog, the crawlers' marks tell.
    is_ours_ = !current || memory["Created"].boolean(HasCrawlersMarks(current));
    if (!is_ours_) inferred_.At("Parameters").Set(kAdoptedParameter, "true");
    if (current && BelongsToAnEngine(current, base_, table_))
      return ReportOn(context_, current, TableAction::kUnchanged);
    if (current && context_.policy.merge_new_columns && HasChangedFormat(current, inferred_)) return Deprecate(current);

    const Json merged = current ? Merged(current) : inferred_;
    TableReport report = ReportOn(context_, merged,
                                  !current            ? TableAction::kCreated
                                  : merged == current ? TableAction::kUnchanged
                                                      : TableAction::kUpdated);
    report.totals = table_.totals;
    report.partitions = table_.keys.empty() ? 0 : table_.partitions.size();
    if (report.action == TableAction::kUpdated) report.changes = DescribeChanges(current, merged);
    const TableState state{.before = current,
                           .after = merged,
                           .base = base_ && !Updates() ? base_ : inferred_,
                           .key_sources = KeySources(merged)};
    // A table that loses its keys must lose its partitions first.
    const bool partitions_first = current && merged["PartitionKeys"].items().empty();
    if (partitions_first) TRY(SyncPartitions(context_, table_, state, report));
    if (report.action == TableAction::kCreated) TRY(Create());
    if (report.action == TableAction::kUpdated) TRY(WriteTable(context_, current, merged, !report.changes.empty()));
    if (!partitions_first) TRY(SyncPartitions(context_, table_, state, report));

    if (report.action == TableAction::kUnchanged &&
        report.added.count + report.updated.count + report.deleted.count > 0) {
      report.action = TableAction::kUpdated;
    }
    ReportOddities(state);
    if (!current || Updates())
      TRY(context_.Note(key, noted, Json(Json::Object{{"Created", is_ours_}, {"Table", inferred_}}).Dump()));
    return report;
  }

 private:
  [[nodiscard]] bool Updates() const { return context_.policy.updates || context_.policy.merge_new_columns; }

  void ReportOddities(const TableState& state) {
    if (state.before) {
      const Json& known = base_["StorageDescriptor"]["Columns"];
      const Sources sources = SourcesOf(known, state.after["StorageDescriptor"]["Columns"],
                                        inferred_["StorageDescriptor"]["Columns"], table_.binding);
      ReportClashes(state.after, inferred_, sources, table_);
      if (known) ReportTakenPlaces(state.after, sources, known.items().size(), table_);
      if (!table_.is_registered) ReportKeys(state.after, state.key_sources, !is_ours_, table_);
    }
    if (table_.is_registered || (!state.before && !context_.policy.inherit_from_table)) return;
    using enum PartitionSettings;
    ReportMisreadFiles(state.after,
                       context_.policy.inherit_from_table ? kInherited
                       : Updates()                        ? kEditedLikeTheTable
                                                          : kOwn,
                       table_);
  }

  [[nodiscard]] Json Merged(Json current) const {
    SetDeprecation(current, {});
    if (!Updates()) return current;
    // A table at a file follows it into the folder that it was given.
    if (current["Parameters"][kAtFilesParameter] && !table_.is_at_files)
      current.At("StorageDescriptor").Set("Location", table_.location);
    Json merged =
        MergeDefinition(base_, std::move(current), inferred_, {table_.binding, context_.policy.merge_new_columns});
    MergeKeys(merged);
    return merged;
  }

  // Keys keep their names and order. A table that a crawl made also gains the keys of deeper folders.
  void MergeKeys(Json& merged) const {
    const Json& fresh = inferred_["PartitionKeys"];
    if (!is_ours_ && !merged["PartitionKeys"].items().empty()) return;
    if (fresh.items().empty() && merged["PartitionKeys"]) return merged.Set("PartitionKeys", fresh);
    const Sources sources = KeySources(merged);
    for (std::size_t i = 0; i < fresh.items().size(); ++i) {
      if (!std::ranges::contains(sources, std::optional(i))) merged.At("PartitionKeys").Append(fresh.items()[i]);
    }
    // Engines refuse a column that is named like a key.
    for (Json& column : merged.At("StorageDescriptor").At("Columns").MutableItems()) {
      const auto has_its_name = [&](const Json& key) { return key["Name"] == column["Name"]; };
      if (std::ranges::any_of(merged["PartitionKeys"].items(), has_its_name))
        column.Set("Name", column["Name"].text() + "_in_file");
    }
  }

  [[nodiscard]] Sources KeySources(const Json& table) const {
    const auto is_same_level = [this](const std::string& was, const std::string& is) {
      return !is_ours_ || table_.is_registered || was.starts_with(kGeneratedKeyPrefix) ||
             is.starts_with(kGeneratedKeyPrefix) || std::ranges::contains(table_.placed_keys, is);
    };
    return KeySourcesOf(base_["PartitionKeys"], table["PartitionKeys"], inferred_["PartitionKeys"], is_same_level);
  }

  Result<> Create() {
    Json request = Json::Object{{"DatabaseName", context_.database}, {"TableInput", inferred_}};
    request.At("TableInput").Set("LastAccessTime", context_.now / kSecond);
    if (inferred_["Parameters"]["partition_filtering.enabled"]) {
      Json index = Json::Object{{"IndexName", catalog::kCrawlerIndexName}};
      for (const schema::Field& key : table_.keys) {
        if (key.type.kind() != schema::TypeKind::kString) break;
        index.At("Keys").Append(key.name);
      }
      if (index["Keys"]) request.Set("PartitionIndexes", Json::Array{index});
    }
    TRY(context_.client.Call("CreateTable", std::move(request)));
    return {};
  }

  Result<TableReport> Deprecate(const Json& current) {
    table_.findings.Add(
        {.code = "format_changed",
         .severity = Severity::kError,
         .cause = "the files' format, compression or delimiter has changed, which MergeNewColumns does not follow",
         .effect = "the table is deprecated, and queries may misread the files",
         .remedy = "crawl once without MergeNewColumns"},
        table_.location, table_.totals.files);
    return MarkDeprecated(context_, current);
  }

  const SyncContext& context_;
  InferredTable& table_;
  const std::string& name_;
  Json inferred_;
  Json base_;
  bool is_ours_ = false;  // A crawl created it.
};

}  // namespace

Result<> SyncContext::Note(std::string_view key, const std::optional<std::string>& before,
                           std::string_view value) const {
  return is_dry_run || before == value ? Result<>() : notes.Put(catalog::kInferredTables, key, value);
}

Result<TableReport> SyncTable(const SyncContext& context, InferredTable& table, const std::string& name, bool exists) {
  return RetryingConflicts([&](bool is_retry) { return TableSync(context, table, name).Run(exists || is_retry); });
}

Result<TableReport> RetireTable(const SyncContext& context, const std::string& name) {
  return RetryingConflicts([&](bool) -> Result<TableReport> {
    const Json current = TRY(ReadTable(context, name));
    if (!current || context.policy.on_delete == OnDelete::kLog)
      return ReportOn(context, current ? current : Json::Object{{"Name", name}}, TableAction::kMissing);
    // Only what a crawl is known to have created is ever dropped: a person's copy of a table has its marks too.
    const auto noted =
        TRY(context.notes.Get(catalog::kInferredTables, catalog::InferredTableKey(context.database, name)));
    const bool has_files =
        context.survey != nullptr && !context.survey->Below(ExistingTable::Of(current).location).empty();
    if (!noted && has_files) return ReportOn(context, current, TableAction::kUnchanged);
    const bool is_ours = noted && Json::Parse(*noted).value_or(Json())["Created"].boolean();
    if (context.policy.on_delete == OnDelete::kDeprecate || !is_ours) return MarkDeprecated(context, current);
    TRY(glue::CallIfExists(context.client, "DeleteTable",
                           Json::Object{{"DatabaseName", context.database}, {"Name", name}}));
    return ReportOn(context, current, TableAction::kDeleted);
  });
}

}  // namespace limno::crawl
