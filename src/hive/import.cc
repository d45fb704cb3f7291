#include "hive/import.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "hive/writer.h"

namespace limno::hive {
namespace {

constexpr std::size_t kTablesPerPage = 100;
constexpr std::size_t kMaxDescription = 2048;
constexpr std::size_t kMaxShortComment = 255;

// Each partition has a copy of the columns, so a wide table gets smaller pages.
std::size_t PartitionsPerPage(const Json& table) {
  constexpr std::size_t kColumnsPerPage = 50'000;
  const std::size_t width = table["StorageDescriptor"]["Columns"].items().size() + 1;
  return std::clamp<std::size_t>(kColumnsPerPage / width, 10, 1000);
}

// Why a table is not imported; empty if it is.
std::string_view ReasonToSkip(const Json& table) {
  if (table["TableType"].text() == "INDEX_TABLE") return "index tables, which Glue has no place for";
  if (EqualsIgnoringCase(table["Parameters"]["transactional"].text(), "true")) {
    return "transactional tables, which only Hive's transaction log makes readable; copy them to external tables";
  }
  return "";
}

Json* FindPath(Json& object, std::initializer_list<std::string_view> path) {
  Json* found = &object;
  for (const std::string_view name : path) found = found != nullptr ? found->Find(name) : nullptr;
  return found;
}

class Importer {
 public:
  Importer(Metastore& metastore, glue::Client& catalog, const ImportOptions& options, ImportProgress& progress)
      : metastore_(metastore), catalog_(catalog), options_(options), progress_(progress) {}

  Result<Report> Run() && {
    for (Database& database : TRY(ChooseDatabases())) TRY(ImportDatabase(database));
    for (const auto& [what, count] : TRY(metastore_.CountUnmatched())) {
      report_.Omit(fmt::format("{}, which Glue has no place for", what), "", count);
    }
    return std::move(report_);
  }

 private:
  Result<std::vector<Database>> ChooseDatabases() {
    std::vector<Database> chosen;
    std::set<std::string> unseen(options_.databases.begin(), options_.databases.end());
    for (Database& database : TRY(metastore_.Databases())) {
      const std::string& name = database.input["Name"].text();
      if (!options_.databases.empty() && !std::ranges::contains(options_.databases, name)) continue;
      if (database.catalog != options_.hive_catalog) {
        report_.Omit("databases of other Hive catalogs; --hive-catalog chooses one", database.catalog + '.' + name);
        continue;
      }
      unseen.erase(name);
      if (database.is_remote) {
        report_.Omit("remote databases, whose tables lie in another system", name);
      } else {
        chosen.push_back(std::move(database));
      }
    }
    if (unseen.empty() && !chosen.empty()) return chosen;
    return Fail(ErrorKind::kNotFound, "the Hive catalog {} has no database {}", options_.hive_catalog,
                unseen.empty() ? "to import" : *unseen.begin())
        .Fix("check --database and --hive-catalog");
  }

  // Calls `write` for each of the items, in short transactions.
  Result<> WriteEach(std::ranges::forward_range auto&& items, const auto& write) {
    auto next = items.begin();
    if (next == items.end()) return {};
    return glue::InTurns(catalog_, [&](glue::Client& client, catalog::Transaction&) -> Result<bool> {
      Writer writer(client, report_, options_.overwrites);
      TRY(write(writer, *next));
      return ++next != items.end();
    });
  }

  Result<> ImportDatabase(Database& database) {
    const std::string name = database.input["Name"].text();
    if (database.has_owner) report_.Omit("owners of databases, which Glue has no place for", name);
    if (const std::string& text = database.input["Description"].text(); CountCodePoints(text) > kMaxDescription) {
      database.input.Set("Description", Truncate(text, kMaxDescription));
      report_.Omit("ends of database descriptions that are too long for Glue", name);
    }
    Relocate(database.input.Find("LocationUri"));
    std::vector<Entity> functions = TRY(metastore_.Functions(database.id));
    bool is_refused = false;
    TRY(WriteEach(std::span(&database, 1), [&](Writer& writer, const Database& it) -> Result<> {
      is_refused = TRY(writer.PutDatabase(it.input)) == Outcome::kRefused;
      return {};
    }));
    if (is_refused) return {};
    TRY(WriteEach(functions, [&](Writer& writer, Entity& function) {
      for (Json& resource : function.input.At("ResourceUris").MutableItems()) Relocate(resource.Find("Uri"));
      return writer.PutFunction(name, function.input);
    }));
    const std::vector<Id> ids = TRY(metastore_.TableIds(database.id));
    for (const auto page : ids | std::views::chunk(kTablesPerPage)) TRY(ImportTables(name, page));
    return {};
  }

  Result<> ImportTables(const std::string& database, std::span<const Id> ids) {
    std::vector<Entity> tables = TRY(metastore_.Tables(ids));
    std::vector<std::pair<const Entity*, Writer::TableState>> partitioned;
    TRY(WriteEach(tables, [&](Writer& writer, Entity& table) -> Result<> {
      if (!PrepareTable(database + '.' + table.input["Name"].text(), table.input)) return {};
      const Writer::TableState state = TRY(writer.PutTable(database, table));
      if (state != Writer::TableState::kNotOurs && !table.input["PartitionKeys"].items().empty()) {
        partitioned.emplace_back(&table, state);
      }
      ++progress_.tables;
      return {};
    }));
    for (const auto& [table, state] : partitioned) TRY(ImportPartitions(database, *table, state));
    return {};
  }

  // Returns whether the table is to be imported.
  bool PrepareTable(const std::string& name, Json& input) {
    if (const std::string_view reason = ReasonToSkip(input); !reason.empty()) {
      report_.Omit(reason, name);
      return false;
    }
    if (input["TableType"].text() == "MATERIALIZED_VIEW") {
      report_.Omit("refresh states of materialized views, which were imported as they stand", name);
    }
    RelocateStorage(input);
    if (ShortenComments(input)) report_.Omit("tables whose column comments were shortened", name);
    return true;
  }

  Result<> ImportPartitions(const std::string& database, const Entity& table, Writer::TableState state) {
    const std::vector<Id> ids = TRY(metastore_.PartitionIds(table.id));
    for (const auto page : ids | std::views::chunk(PartitionsPerPage(table.input))) {
      std::vector<Entity> partitions = TRY(metastore_.Partitions(page));
      for (Entity& partition : partitions) {
        RelocateStorage(partition.input);
        ShortenComments(partition.input);
      }
      TRY(WriteEach(
          std::views::chunk(partitions, glue::Batcher::kCreatePartitions.size),
          [&](Writer& writer, auto some) { return writer.PutPartitions(database, table.input, state, some); }));
      progress_.partitions += partitions.size();
    }
    return {};
  }

  void Relocate(Json* location) const {
    if (location == nullptr) return;
    const auto rule = std::ranges::find_if(options_.location_prefixes,
                                           [&](const auto& it) { return location->text().starts_with(it.first); });
    if (rule != options_.location_prefixes.end())
      *location = rule->second + location->text().substr(rule->first.size());
  }

  void RelocateStorage(Json& input) const {
    Relocate(FindPath(input, {"StorageDescriptor", "Location"}));
    Relocate(FindPath(input, {"StorageDescriptor", "SerdeInfo", "Parameters", "path"}));  // Where Spark looks.
    if (Json* places = FindPath(input, {"StorageDescriptor", "SkewedInfo", "SkewedColumnValueLocationMaps"})) {
      for (auto& [values, location] : places->MutableMembers()) Relocate(&location);
    }
  }

  // AWS takes one line of 255 characters. Returns whether a comment changed.
  bool ShortenComments(Json& input) const {
    bool has_changed = false;
    for (Json* columns : {FindPath(input, {"StorageDescriptor", "Columns"}), input.Find("PartitionKeys")}) {
      if (columns == nullptr || !options_.shortens_comments) continue;
      for (Json& column : columns->MutableItems()) {
        std::string comment(Truncate(column["Comment"].text(), kMaxShortComment));
        std::ranges::replace_if(comment, [](unsigned char byte) { return byte < ' '; }, ' ');
        has_changed = has_changed || comment != column["Comment"].text();
        column.Set("Comment", Optional(comment));
      }
    }
    return has_changed;
  }

  Metastore& metastore_;
  glue::Client& catalog_;
  const ImportOptions& options_;
  ImportProgress& progress_;
  Report report_{.schema_version = metastore_.schema_version(), .is_dry_run = options_.is_dry_run};
};

}  // namespace

Result<Report> Import(Metastore& metastore, glue::Client& catalog, const ImportOptions& options,
                      ImportProgress& progress) {
  if (!options.is_dry_run) return Importer(metastore, catalog, options, progress).Run();
  Report report;
  TRY(catalog.Transact(catalog::Access::kRehearse, [&](glue::Client& rehearsal, catalog::Transaction&) -> Result<> {
    report = TRY(Importer(metastore, rehearsal, options, progress).Run());
    return {};
  }));
  return report;
}

}  // namespace limno::hive
