#include "api/operations.h"

#include <unordered_map>

#include "api/console_operations.h"
#include "api/console_summaries.h"
#include "api/iceberg.h"
#include "api/local_client.h"
#include "api/model/model.h"
#include "api/table_ddl.h"
#include "base/text.h"
#include "catalog/connections.h"
#include "catalog/functions.h"
#include "catalog/partition_indexes.h"
#include "catalog/partition_reads.h"
#include "catalog/partitions.h"
#include "catalog/statistics.h"
#include "catalog/table_search.h"
#include "catalog/table_versions.h"
#include "catalog/tags.h"
#include "crawlers/classifier_definitions.h"
#include "crawlers/cloudwatch.h"
#include "crawlers/crawler_definitions.h"
#include "crawlers/history.h"
#include "crawlers/runs.h"

namespace limno {
namespace {

using enum Access;

constexpr std::string_view kLogsService = "Logs_20140328";
constexpr std::string_view kLimnoService = "Limno";

template <auto kOperation>
Result<Json> WithPolicy(Context& context, Json& request) {
  return kOperation(context, request, context.services.policy);
}

// Nothing here is shared from another account or federated.
auto ListsOwnOnly(Result<Json> (*list)(Session&, Json&), std::string_view list_name) {
  return [=](Context& context, Json& request) -> Result<Json> {
    const std::string& share = request["ResourceShareType"].text();
    return share == "FOREIGN" || share == "FEDERATED" ? Reply(list_name, Json::Array{}) : list(context, request);
  };
}

Operation Scanning(Operation operation) {
  operation.may_scan = true;
  return operation;
}

Result<> Admit(const Caller& caller, const Operation& operation, Json& request) {
  if (caller.read_only && operation.access == kWrite) {
    return Fail(ErrorKind::kAccessDenied, "User: {} is not authorized to perform: glue:{} with a read-only key",
                caller.arn, operation.name);
  }
  TRY(Conform(operation.name, request));
  // Any account's id means this catalog, so that scripts need no edit. A catalog nested in one is another catalog.
  if (const std::string& catalog = request["CatalogId"].text(); catalog.contains(':')) {
    return Fail(ErrorKind::kNotFound, "Catalog {} not found: Limno has no nested catalogs.", catalog);
  }
  return {};
}

}  // namespace

std::span<const Operation> Operations() {
  static const Operation kOperations[] = {
      {"CreateDatabase", kWrite, CreateDatabase},
      {"GetDatabase", kRead, GetDatabase},
      {"GetDatabases", kRead, ListsOwnOnly(GetDatabases, "DatabaseList")},
      {"UpdateDatabase", kWrite, UpdateDatabase},
      {"DeleteDatabase", kWrite, DeleteDatabase},

      {"CreateTable", kWrite, CreateTableOfAnyFormat, kGlueService, CreateIcebergTable, "OpenTableFormatInput"},
      {"GetTable", kRead, GetTable},
      Scanning({"GetTables", kRead, ListsOwnOnly(GetTables, "TableList")}),
      {"UpdateTable", kWrite, UpdateTableOfAnyFormat},
      {"DeleteTable", kWrite, DeleteTable},
      {"BatchDeleteTable", kWrite, BatchDeleteTable},
      Scanning({"SearchTables", kRead, ListsOwnOnly(SearchTables, "TableList")}),

      {"GetTableVersion", kRead, GetTableVersion},
      {"GetTableVersions", kRead, GetTableVersions},
      {"DeleteTableVersion", kWrite, DeleteTableVersion},
      {"BatchDeleteTableVersion", kWrite, BatchDeleteTableVersion},

      {"CreatePartition", kWrite, CreatePartition},
      {"BatchCreatePartition", kWrite, BatchCreatePartition},
      {"GetPartition", kRead, GetPartition},
      Scanning({"GetPartitions", kRead, GetPartitions}),
      {"BatchGetPartition", kRead, BatchGetPartition},
      {"UpdatePartition", kWrite, UpdatePartition},
      {"BatchUpdatePartition", kWrite, BatchUpdatePartition},
      {"DeletePartition", kWrite, DeletePartition},
      {"BatchDeletePartition", kWrite, BatchDeletePartition},

      {"CreatePartitionIndex", kWrite, CreatePartitionIndex},
      {"GetPartitionIndexes", kRead, GetPartitionIndexes},
      {"DeletePartitionIndex", kWrite, DeletePartitionIndex},

      {"GetColumnStatisticsForTable", kRead, GetColumnStatistics},
      {"UpdateColumnStatisticsForTable", kWrite, UpdateColumnStatistics},
      {"DeleteColumnStatisticsForTable", kWrite, DeleteColumnStatistics},
      {"GetColumnStatisticsForPartition", kRead, GetColumnStatistics},
      {"UpdateColumnStatisticsForPartition", kWrite, UpdateColumnStatistics},
      {"DeleteColumnStatisticsForPartition", kWrite, DeleteColumnStatistics},

      {"CreateUserDefinedFunction", kWrite, CreateUserDefinedFunction},
      {"GetUserDefinedFunction", kRead, GetUserDefinedFunction},
      {"GetUserDefinedFunctions", kRead, GetUserDefinedFunctions},
      {"UpdateUserDefinedFunction", kWrite, UpdateUserDefinedFunction},
      {"DeleteUserDefinedFunction", kWrite, DeleteUserDefinedFunction},

      {"CreateConnection", kWrite, CreateConnection},
      {"GetConnection", kRead, GetConnection},
      {"GetConnections", kRead, GetConnections},
      {"UpdateConnection", kWrite, UpdateConnection},
      {"DeleteConnection", kWrite, DeleteConnection},
      {"BatchDeleteConnection", kWrite, BatchDeleteConnection},

      {"CreateCrawler", kWrite, WithPolicy<CreateCrawler>},
      {"GetCrawler", kRead, GetCrawler},
      {"GetCrawlers", kRead, GetCrawlers},
      {"BatchGetCrawlers", kRead, BatchGetCrawlers},
      {"ListCrawlers", kRead, ListCrawlers},
      {"UpdateCrawler", kWrite, WithPolicy<UpdateCrawler>},
      {"DeleteCrawler", kWrite, DeleteCrawler},
      {"StartCrawler", kWrite, StartCrawler},
      {"StopCrawler", kWrite, StopCrawler},
      {"GetCrawlerMetrics", kRead, GetCrawlerMetrics},
      {"ListCrawls", kRead, ListCrawls},
      {"UpdateCrawlerSchedule", kWrite, UpdateCrawlerSchedule},
      {"StartCrawlerSchedule", kWrite, StartCrawlerSchedule},
      {"StopCrawlerSchedule", kWrite, StopCrawlerSchedule},

      {"CreateClassifier", kWrite, CreateClassifier},
      {"GetClassifier", kRead, GetClassifier},
      {"GetClassifiers", kRead, GetClassifiers},
      {"UpdateClassifier", kWrite, UpdateClassifier},
      {"DeleteClassifier", kWrite, DeleteClassifier},

      {"TagResource", kWrite, TagResource},
      {"UntagResource", kWrite, UntagResource},
      {"GetTags", kRead, GetTags},

      {"GetLogEvents", kRead, GetLogEvents, kLogsService},
      Scanning({"FilterLogEvents", kRead, FilterLogEvents, kLogsService}),
      {"DescribeLogGroups", kRead, DescribeLogGroups, kLogsService},
      {"DescribeLogStreams", kRead, DescribeLogStreams, kLogsService},

      {"GetCrawlReport", kRead, GetCrawlReport, kLimnoService},
      {"DescribeSchedule", kRead, DescribeSchedule, kLimnoService},
      {"GetTableDdl", kRead, {}, kLimnoService, GetTableDdl},
      {"PreviewCrawl", kRead, {}, kLimnoService, PreviewCrawl},
      {"CheckRequest", kWrite, {}, kLimnoService, CheckRequest},
      {"ListLakes", kRead, {}, kLimnoService, ListLakes},
      {"GetLakeFolder", kRead, {}, kLimnoService, GetLakeFolder},
      {"Explain", kRead, {}, kLimnoService, Explain},
      {"SetCrawlerExclusion", kWrite, SetCrawlerExclusion, kLimnoService},
      {"DescribeServer", kRead, {}, kLimnoService, DescribeServer},
      {"DescribeTypes", kRead, {}, kLimnoService, DescribeTypes},
      Scanning({"SearchNames", kRead, SearchNames, kLimnoService}),
      Scanning({"CountTables", kRead, CountTables, kLimnoService}),
      Scanning({"ListTableLinks", kRead, ListTableLinks, kLimnoService}),
      Scanning({"SummarizePartitions", kRead, SummarizePartitions, kLimnoService}),
  };
  return kOperations;
}

Result<const Operation*> FindOperation(std::string_view name) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, const Operation*> by_name;
    for (const Operation& operation : Operations()) by_name.emplace(operation.name, &operation);
    return by_name;
  }();
  if (const auto found = kByName.find(name); found != kByName.end()) return found->second;
  return Fail(ErrorKind::kUnsupported, "Limno does not support the operation {}", Truncate(name, 100))
      .Code("UnknownOperationException");
}

Result<Json> InvokeIn(Context& context, const Operation& operation, Json& request) {
  if (!operation.in_transaction)
    return Fail(ErrorKind::kUnsupported, "{} cannot run inside a transaction", operation.name);
  TRY(Admit(context.caller, operation, request));
  return operation.in_transaction(context, request);
}

Result<Json> Invoke(Services& services, const Caller& caller, const Operation& operation, Json& request) {
  TRY(Admit(caller, operation, request));
  if (!operation.in_transaction || (operation.on_its_own != nullptr && request[operation.errand_member])) {
    LocalClient catalog(services, caller);
    return operation.on_its_own({services, caller, catalog}, request);
  }
  Json reply;
  TRY(services.store.Transact(operation.access, [&](Transaction& store) -> Result<> {
    Context context{{store, services.settings, caller, Now()}, services};
    reply = TRY(operation.in_transaction(context, request));
    return {};
  }));
  if (operation.access == kWrite && operation.name.contains("Crawler")) services.crawlers_changed();
  return reply;
}

}  // namespace limno
