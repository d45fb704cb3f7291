#include "crawl/crawl.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "crawl/describe/describe.h"
#include "crawl/describe/notes.h"
#include "crawl/plan/naming.h"
#include "crawl/plan/sync.h"
#include "crawl/scan/absence.h"
#include "crawl/sources.h"
#include "glue/client/dry_run_client.h"

namespace limno::crawl {
namespace {

double SecondsSince(Millis start) { return static_cast<double>(Now() - start) / kSecond; }

Description DescribeSource(const Source& source, std::span<const ExistingTable> existing) {
  if (source.jdbc) {
    Description description;
    for (const databases::JdbcTable& table : source.jdbc->tables)
      description.tables.push_back(RegisteredTable(table.name, table.location, table.definition));
    if (description.tables.empty()) description.findings.Add(notes::EmptyJdbcTarget(), source.jdbc->path, 0);
    return description;
  }
  Pins pins = PinsOf(existing, source.scope.grouping);
  if (const auto table = std::ranges::find(existing, source.only_table, &ExistingTable::name);
      table != existing.end()) {
    pins.insert_or_assign(table->location, table->ToPin());
  }
  Description description = Describe(source.survey, source.scope.grouping, pins);
  if (source.is_empty) description.findings.Add(notes::EmptyTarget(), source.survey.root, 0);
  return description;
}

// Whether files were listed, and all that should have been read were refused.
bool NothingWasReadable(std::span<const Source* const> sources) {
  bool was_refused = false;
  for (const Source* source : sources) {
    for (const FolderSummary& folder : source->survey.folders) {
      if (!folder.root_tables().empty()) return false;
      for (const FileGroup& group : folder.groups()) {
        if (group.verdict->is_from_content()) return false;
        was_refused = was_refused || group.verdict->status == Status::kUnreadable;
      }
    }
  }
  return was_refused;
}

// Groups, plans and applies for the targets that write to one database.
class DatabaseCrawl {
 public:
  DatabaseCrawl(glue::Client& catalog, catalog::Transaction& notes, const CrawlSettings& settings,
                const CrawlOptions& options, CrawlReport& report, std::vector<const Source*> sources)
      : catalog_(catalog),
        notes_(notes),
        settings_(settings),
        options_(options),
        report_(report),
        sources_(std::move(sources)),
        database_(sources_.front()->scope.database) {}

  Result<> Run() {
    existing_ = TRY(ListExistingTables(catalog_, database_));
    const Millis start = Now();
    std::vector<const InferredTable*> tables;
    for (const Source* source : sources_) {
      for (const InferredTable& table : descriptions_.emplace_back(DescribeSource(*source, existing_)).tables)
        tables.push_back(&table);
    }
    report_.grouping_seconds += SecondsSince(start);
    const bool has_catalog_targets = !settings_.catalog_targets.empty();
    if (NothingWasReadable(sources_)) {
      report_.failure = {.kind = ErrorKind::kAccessDenied,
                         .cause = "no object could be read",
                         .remedy = "see the findings for the cause"};
    } else if (settings_.table_threshold > 0 && std::ssize(tables) > settings_.table_threshold &&
               !has_catalog_targets) {
      ReportThreshold(tables.size());
    } else if (has_catalog_targets) {
      TRY(SyncCatalogTargets());
    } else {
      TRY(SyncAll(tables));
    }
    for (const Description& description : descriptions_) description.findings.AppendTo(report_.findings, "");
    return {};
  }

 private:
  [[nodiscard]] SyncContext ContextFor(const Source& source) const {
    SyncContext context{.client = catalog_,
                        .notes = notes_,
                        .database = database_,
                        .policy = settings_.policy,
                        .survey = source.jdbc ? nullptr : &source.survey,
                        .now = Now(),
                        .is_dry_run = options_.dry_run,
                        .keeps_definitions = options_.keep_definitions};
    if (const std::string mark = GroupingMark(source.scope.grouping); !mark.empty())
      context.marks.emplace(kGroupingParameter, mark);
    Json exclusions;
    for (const std::string& glob : source.target.exclusions) exclusions.Append(source.survey.root + glob);
    if (exclusions) context.marks.emplace("exclusions", exclusions.Dump());
    return context;
  }

  Result<> Sync(const SyncContext& context, InferredTable& table, const TableName& name) {
    TRY(options_.progress.Check());
    Result<TableReport> synced = SyncTable(context, table, name.name, name.existing != nullptr);
    // A definition that is past one of Glue's limits spoils its own table only.
    if (!synced && synced.error().code == "ValidationException") {
      report_.findings.push_back(
          {notes::TableRefused(synced.error().cause), name.name, table.totals.files, {table.location}});
      return {};
    }
    if (!synced && synced.error().subject.empty()) synced.error().subject = database_ + '.' + name.name;
    report_.tables.push_back(TRY(std::move(synced)));
    table.findings.AppendTo(report_.findings, name.name);
    return {};
  }

  Result<> SyncAll(std::span<const InferredTable* const> tables) {
    if (existing_.empty() && !TRY(glue::CallIfExists(catalog_, "GetDatabase", Json::Object{{"Name", database_}}))) {
      const Result<Json> created =
          catalog_.Call("CreateDatabase", Json::Object{{"DatabaseInput", Json::Object{{"Name", database_}}}});
      if (!created && created.error().kind != ErrorKind::kAlreadyExists) return std::unexpected(created.error());
    }
    const std::vector<TableName> names =
        NameTables(tables, existing_, settings_.table_prefix, settings_.grouping.rules);
    std::unordered_set<const ExistingTable*> continued;
    auto name = names.begin();
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const SyncContext context = ContextFor(*sources_[i]);
      for (InferredTable& table : descriptions_[i].tables) {
        continued.insert(name->existing);
        TRY(Sync(context, table, *name++));
      }
    }
    for (const ExistingTable& table : existing_) {
      if (continued.contains(&table) || table.crawler != settings_.policy.crawler_name) continue;
      const auto source = std::ranges::find_if(sources_, [&](const Source* it) { return HasLost(*it, table); });
      if (source != sources_.end()) report_.tables.push_back(TRY(RetireTable(ContextFor(**source), table.name)));
    }
    return {};
  }

  static bool HasLost(const Source& source, const ExistingTable& table) {
    if (source.jdbc)
      return !source.jdbc->tables.empty() && source.jdbc->covers(table.location.substr(0, table.location.size() - 1));

    const auto& only = source.target.table_format;
    if (only && table.format != classify::kTableFormatNames[static_cast<int>(*only)]) return false;
    return !source.is_empty && AbsenceAt(source.survey, table.location) != Absence::kUnknown;
  }

  Result<> SyncCatalogTargets() {
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const auto existing = std::ranges::find(existing_, sources_[i]->only_table, &ExistingTable::name);
      if (existing == existing_.end()) continue;
      std::vector<const InferredTable*> tables;
      for (const InferredTable& table : descriptions_[i].tables) tables.push_back(&table);
      const std::vector<TableName> names = NameTables(tables, {existing, 1}, "", Rules::kAuto);
      FindingList strays;
      for (std::size_t j = 0; j < names.size(); ++j) {
        InferredTable& table = descriptions_[i].tables[j];
        if (names[j].existing != nullptr) {
          TRY(Sync(ContextFor(*sources_[i]), table, names[j]));
        } else {
          strays.Add(notes::NotInTable(), table.partitions.empty() ? table.location : table.partitions.front().location,
                     table.totals.files);
        }
      }
      strays.AppendTo(report_.findings, existing->name);
    }
    return {};
  }

  // The threshold exists to catch a lake that falls apart, so its failure shows where that happens.
  void ReportThreshold(std::size_t count) {
    report_.failure = {.kind = ErrorKind::kLimitExceeded,
                       .cause = fmt::format("the crawl found {}, more than its threshold of {}",
                                            Counted(count, "table"), settings_.table_threshold),
                       .remedy = "the findings show what split them; mend that, or raise the threshold"};
    const auto note = [](std::string cause) {
      return Note{"table_threshold", Severity::kError, std::move(cause), "no table was written",
                  "exclude or repair these, or raise the threshold"};
    };
    for (Description& description : descriptions_) {
      for (const FolderSplit& split : description.splits) {
        for (const std::string& culprit : split.culprits)
          description.findings.Add(note(split.folder + " splits because " + split.cause), culprit);
      }
      for (const InferredTable& table : description.tables) {
        description.findings.Add(note("each of these would be a table: " +
                                      (table.reasons.empty() ? table.layout->format : table.reasons.back())),
                                 table.location);
      }
    }
  }

  glue::Client& catalog_;
  catalog::Transaction& notes_;
  const CrawlSettings& settings_;
  const CrawlOptions& options_;
  CrawlReport& report_;
  std::vector<const Source*> sources_;
  const std::string& database_;
  std::vector<ExistingTable> existing_;
  std::deque<Description> descriptions_;
};

Result<> RememberAll(catalog::Transaction& notes, const std::deque<Source>& sources, const CrawlSettings& settings) {
  std::vector<Scope> scopes;
  for (const Source& source : sources) {
    if (source.jdbc) continue;
    scopes.push_back(source.scope);
    if (!source.is_empty)
      TRY(Remember(notes, source.scope, source.survey, source.recalled ? &*source.recalled : nullptr));
  }
  // The command line's crawls share a name, but not their targets.
  const std::string& crawler = settings.policy.crawler_name;
  return crawler == kCommandLineCrawler ? Result<>() : Forget(notes, crawler, scopes);
}

}  // namespace

Result<CrawlReport> Crawl(glue::Client& catalog, objects::ObjectStore& objects, const CrawlSettings& settings,
                          const CrawlOptions& options) {
  const Millis start = Now();
  CrawlReport report{.is_dry_run = options.dry_run, .remarks = settings.remarks};
  const std::deque<Source> sources = TRY(ReadSources(catalog, objects, settings, options, report));
  std::map<std::string_view, std::vector<const Source*>> by_database;
  for (const Source& source : sources) by_database[source.scope.database].push_back(&source);

  options.progress.writing = true;
  const Result<> applied = catalog.Transact(
      options.dry_run ? catalog::Access::kRead : catalog::Access::kWrite,
      [&](glue::Client& client, catalog::Transaction& notes) -> Result<> {
        glue::DryRunClient dry_run(client);
        for (const auto& [database, its_sources] : by_database) {
          TRY(DatabaseCrawl(options.dry_run ? dry_run : client, notes, settings, options, report, its_sources).Run());
          if (report.failure) return std::unexpected(*report.failure);
        }
        if (!options.dry_run) TRY(RememberAll(notes, sources, settings));
        return options.progress.Check();
      });
  if (!applied && !report.failure) return std::unexpected(applied.error());
  if (report.failure) report.tables.clear();
  std::ranges::stable_sort(report.tables, {},
                           [](const TableReport& table) { return std::tie(table.database, table.name); });
  report.findings = FoldFindings(std::move(report.findings));
  report.seconds = SecondsSince(start);
  return report;
}

}  // namespace limno::crawl
