#include "dump/export.h"

#include <ranges>

#include "base/digest.h"
#include "catalog/definitions.h"
#include "catalog/entity.h"
#include "catalog/session_client.h"
#include "catalog/tables.h"

namespace limno {
namespace {

using enum EntityKind;

class Exporter {
 public:
  Exporter(Client& catalog, Transaction& notes, const ExportOptions& options, DumpWriter& writer)
      : catalog_(catalog), notes_(notes), local_(LocalSession(catalog)), options_(options), writer_(writer) {}

  Result<std::map<std::string, std::uint64_t>> Run() {
    account_ = TRY(Account::Of(catalog_, options_.region));
    if (const Json tags = TRY(TagsOf("catalog"))) TRY(Add("Catalog", Json::Object{}, Reply("Tags", tags)));
    TRY(ForEachItem(catalog_, "GetConnections", Reply("HidePassword", !options_.shows_passwords), "ConnectionList",
                    [&](Json& connection) { return AddConnection(connection); }));
    TRY(ForEachItem(catalog_, "GetClassifiers", {}, "Classifiers", [&](Json& it) { return Add(kClassifier, it); }));
    TRY(ForEachItem(catalog_, "GetDatabases", {}, "DatabaseList", [&](Json& it) { return AddDatabase(it); }));
    TRY(ForEachItem(catalog_, "GetCrawlers", {}, "Crawlers", [&](Json& crawler) {
      crawler.Take("State");
      crawler.Take("CrawlElapsedTime");
      return Add(kCrawler, crawler);
    }));
    for (auto& [name, stack] : TRY(Definitions(notes_, DefinitionKind::kStack).All())) {
      TRY(Add("Stack", std::move(stack), Reply("Name", name)));
    }
    return counts_;
  }

 private:
  Result<> Add(std::string_view type, Json entity, const Json& record = {}) {
    ++counts_[std::string(type)];
    ++options_.records_done;
    return writer_.Add(type, std::move(entity), record);
  }

  Result<> Add(EntityKind kind, const Json& shown, Json record = {}) {
    record.Set("Tags", TRY(TagsOf(Entity::FromShown(kind, shown).resource())));
    return Add(NounOf(kind), shown, record);
  }

  // Null if there are none. AWS refuses the question for kinds that it does not tag.
  Result<Json> TagsOf(const std::string& resource) {
    if (resource.empty()) return Json();
    Result<Json> reply = CallIfExists(catalog_, "GetTags", Reply("ResourceArn", account_.Arn(resource)));
    if (!reply && reply.error().kind == ErrorKind::kInvalidInput && local_ == nullptr) return Json();
    Json tags = TRY(std::move(reply)).Take("Tags");
    return tags.members().empty() ? Json() : tags;
  }

  Result<> AddConnection(const Json& connection) {
    if (options_.shows_passwords) return Add(kConnection, connection);
    if (local_ == nullptr) return Add(kConnection, connection, Reply("LacksPasswords", true));
    const Json stored = TRY(Definitions(notes_, DefinitionKind::kConnection).Get(connection["Name"].text()));
    return Add(kConnection, connection, Reply("Sealed", stored["Sealed"]));
  }

  // A link shows its target's members, which are not its own.
  Result<> AddLink(EntityKind kind, Json link, const Json& target_names) {
    const Json target = TRY(Entity::FromShown(kind, target_names).Find(catalog_));
    for (const auto& [name, value] : target.members()) {
      const bool is_own =
          name == "Name" || name == "DatabaseName" || name == "CreateTime" || name.starts_with("Target");
      if (!is_own && link[name] == value) link.Take(name);
    }
    return Add(kind, link);
  }

  Result<> AddDatabase(const Json& database) {
    if (const Json& target = database["TargetDatabase"]) {
      return AddLink(kDatabase, database, Reply("Name", target["DatabaseName"]));
    }
    TRY(Add(kDatabase, database));
    const Json in_database = Reply("DatabaseName", database["Name"]);
    TRY(ForEachItem(catalog_, "GetTables", in_database, "TableList", [&](Json& table) { return AddTable(table); }));
    return ForEachItem(
        catalog_, "GetUserDefinedFunctions", With(in_database, "Pattern", ".*"), "UserDefinedFunctions",
        [&](Json& function) { return Add(kFunction, With(function, "DatabaseName", database["Name"])); });
  }

  Result<> AddTable(const Json& table) {
    if (const Json& target = table["TargetTable"]) return AddLink(kTable, table, target);
    TRY(Add(kTable, table));
    const Json in_table = Json::Object{{"DatabaseName", table["DatabaseName"]}, {"TableName", table["Name"]}};
    TRY(AddEarlierVersions(in_table, table["VersionId"]));
    TRY(ForEachItem(catalog_, "GetPartitions", in_table, "Partitions", [&](Json& partition) -> Result<> {
      if (local_ != nullptr || options_.skips_partition_statistics) return Add("Partition", std::move(partition));
      TRY(Add("Partition", partition));
      return AskForStatistics(With(in_table, "PartitionValues", partition["Values"]), table);
    }));
    TRY(local_ != nullptr ? AddStoredStatistics(in_table) : AskForStatistics(in_table, table));
    TRY(ForEachItem(catalog_, "GetPartitionIndexes", in_table, "PartitionIndexDescriptorList",
                    [&](Json& index) { return Add("PartitionIndex", std::move(index)); }));
    const std::string prefix = InferredTableKey(table["DatabaseName"].text(), table["Name"].text());
    return notes_.Scan(kInferredTables, KeyRange::Prefix(prefix), Order::kAscending,
                       [&](std::string_view key, std::string_view note) -> Result<bool> {
                         TRY(Add("CrawlNote", With(Reply("Name", key.substr(prefix.size())), "Bytes", Base64(note))));
                         return true;
                       });
  }

  // They are listed newest first, and written oldest first.
  Result<> AddEarlierVersions(const Json& in_table, const Json& current) {
    std::vector<std::string> ids;
    TRY(ForEachItem(catalog_, "GetTableVersions", in_table, "TableVersions", [&](Json& version) {
      if (version["VersionId"] == current) {
        ids.clear();  // Those before it were made while a remote catalog was being read.
      } else {
        ids.push_back(version["VersionId"].text());
      }
      return Result<>();
    }));
    for (const std::string& id : std::views::reverse(ids)) {
      Json reply = TRY(CallIfExists(catalog_, "GetTableVersion", With(in_table, "VersionId", id)));
      if (reply) TRY(Add("TableVersion", With(reply.At("TableVersion").Take("Table"), "VersionId", id)));
    }
    return {};
  }

  // No operation lists statistics, so a remote catalog is asked about each column of each partition.
  Result<> AskForStatistics(const Json& subject, const Json& table) {
    constexpr std::size_t kColumnsACall = 100;
    const Json& values = subject["PartitionValues"];
    std::vector<std::string> columns;
    for (const Json& column : table["StorageDescriptor"]["Columns"].items()) columns.push_back(column["Name"].text());
    for (const Json& key : table["PartitionKeys"].items()) columns.push_back(key["Name"].text());
    for (const auto some : std::views::chunk(columns, kColumnsACall)) {
      const Json reply =
          TRY(CallIfExists(catalog_, values ? "GetColumnStatisticsForPartition" : "GetColumnStatisticsForTable",
                           With(subject, "ColumnNames", std::vector(some.begin(), some.end()))));
      for (const Json& statistics : reply["ColumnStatisticsList"].items()) {
        TRY(Add("ColumnStatistics", statistics, Reply("PartitionValues", values)));
      }
    }
    return {};
  }

  Result<> AddStoredStatistics(const Json& in_table) {
    return notes_.Scan(TRY(ResolveTable(*local_, in_table)).statistics(), {}, Order::kAscending,
                       [&](std::string_view key, std::string_view row) -> Result<bool> {
                         Json values = TRY(Record::ParseStored(key.substr(0, key.find('\0'))));
                         if (values && options_.skips_partition_statistics) return true;
                         TRY(Add("ColumnStatistics", Json::Raw(std::string(row)), Reply("PartitionValues", values)));
                         return true;
                       });
  }

  Client& catalog_;
  Transaction& notes_;
  Session* local_;
  const ExportOptions& options_;
  DumpWriter& writer_;
  Account account_;
  std::map<std::string, std::uint64_t> counts_;
};

}  // namespace

Result<std::map<std::string, std::uint64_t>> ExportCatalog(Client& catalog, const ExportOptions& options,
                                                           ByteSink sink) {
  DumpWriter writer(std::move(sink));
  std::map<std::string, std::uint64_t> counts;
  TRY(catalog.Transact(Access::kRead, [&](Client& client, Transaction& notes) -> Result<> {
    counts = TRY(Exporter(client, notes, options, writer).Run());
    return writer.Finish();
  }));
  return counts;
}

}  // namespace limno
