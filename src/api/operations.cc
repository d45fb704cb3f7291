#include "api/operations.h"

#include <unordered_map>

#include "api/console_operations.h"
#include "api/console_summaries.h"
#include "api/iceberg.h"
#include "api/local_client.h"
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
#include "glue/model/model.h"

namespace limno::api {
namespace {

using enum catalog::Access;

constexpr std::string_view kLogsService = "Logs_20140328";
constexpr std::string_view kLimnoService = "Limno";

template <auto kOperation>
Result<Json> WithPolicy(Context& context, Json& request) {
  return kOperation(context, request, context.services.policy);
}

// Nothing here is shared from another account or federated.
auto ListsOwnOnly(Result<Json> (*list)(catalog::Session&, Json&), std::string_view list_name) {
  return [=](Context& context, Json& request) -> Result<Json> {
    const std::string& share = request["ResourceShareType"].text();
    return share == "FOREIGN" || share == "FEDERATED" ? catalog::Reply(list_name, Json::Array{})
                                                      : list(context, request);
  };
}

Operation Scanning(Operation operation) {
  operation.may_scan = true;
  return operation;
}

Result<> Admit(const catalog::Caller& caller, const Operation& operation, Json& request) {
  if (caller.read_only && operation.access == kWrite) {
    return Fail(ErrorKind::kAccessDenied, "User: {} is not authorized to perform: glue:{} with a read-only key",
                caller.arn, operation.name);
  }
  TRY(glue::Conform(operation.name, request));
  // Any account's id means this catalog, so that scripts need no edit. A catalog nested in one is another catalog.
  if (const std::string& catalog = request["CatalogId"].text(); catalog.contains(':')) {
    return Fail(ErrorKind::kNotFound, "Catalog {} not found: Limno has no nested catalogs.", catalog);
  }
  return {};
}

}  // namespace

std::span<const Operation> Operations() {
  static const Operation kOperations[] = {
      {"CreateDatabase", kWrite, catalog::CreateDatabase},
      {"GetDatabase", kRead, catalog::GetDatabase},
      {"GetDatabases", kRead, ListsOwnOnly(catalog::GetDatabases, "DatabaseList")},
      {"UpdateDatabase", kWrite, catalog::UpdateDatabase},
      {"DeleteDatabase", kWrite, catalog::DeleteDatabase},

      {"CreateTable", kWrite, CreateTableOfAnyFormat, kGlueService, CreateIcebergTable, "OpenTableFormatInput"},
      {"GetTable", kRead, catalog::GetTable},
      Scanning({"GetTables", kRead, ListsOwnOnly(catalog::GetTables, "TableList")}),
      {"UpdateTable", kWrite, UpdateTableOfAnyFormat},
      {"DeleteTable", kWrite, catalog::DeleteTable},
      {"BatchDeleteTable", kWrite, catalog::BatchDeleteTable},
      Scanning({"SearchTables", kRead, ListsOwnOnly(catalog::SearchTables, "TableList")}),

      {"GetTableVersion", kRead, catalog::GetTableVersion},
      {"GetTableVersions", kRead, catalog::GetTableVersions},
      {"DeleteTableVersion", kWrite, catalog::DeleteTableVersion},
      {"BatchDeleteTableVersion", kWrite, catalog::BatchDeleteTableVersion},

      {"CreatePartition", kWrite, catalog::CreatePartition},
      {"BatchCreatePartition", kWrite, catalog::BatchCreatePartition},
      {"GetPartition", kRead, catalog::GetPartition},
      Scanning({"GetPartitions", kRead, catalog::GetPartitions}),
      {"BatchGetPartition", kRead, catalog::BatchGetPartition},
      {"UpdatePartition", kWrite, catalog::UpdatePartition},
      {"BatchUpdatePartition", kWrite, catalog::BatchUpdatePartition},
      {"DeletePartition", kWrite, catalog::DeletePartition},
      {"BatchDeletePartition", kWrite, catalog::BatchDeletePartition},

      {"CreatePartitionIndex", kWrite, catalog::CreatePartitionIndex},
      {"GetPartitionIndexes", kRead, catalog::GetPartitionIndexes},
      {"DeletePartitionIndex", kWrite, catalog::DeletePartitionIndex},

      {"GetColumnStatisticsForTable", kRead, catalog::GetColumnStatistics},
      {"UpdateColumnStatisticsForTable", kWrite, catalog::UpdateColumnStatistics},
      {"DeleteColumnStatisticsForTable", kWrite, catalog::DeleteColumnStatistics},
      {"GetColumnStatisticsForPartition", kRead, catalog::GetColumnStatistics},
      {"UpdateColumnStatisticsForPartition", kWrite, catalog::UpdateColumnStatistics},
      {"DeleteColumnStatisticsForPartition", kWrite, catalog::DeleteColumnStatistics},

      {"CreateUserDefinedFunction", kWrite, catalog::CreateUserDefinedFunction},
      {"GetUserDefinedFunction", kRead, catalog::GetUserDefinedFunction},
      {"GetUserDefinedFunctions", kRead, catalog::GetUserDefinedFunctions},
      {"UpdateUserDefinedFunction", kWrite, catalog::UpdateUserDefinedFunction},
      {"DeleteUserDefinedFunction", kWrite, catalog::DeleteUserDefinedFunction},

      {"CreateConnection", kWrite, catalog::CreateConnection},
      {"GetConnection", kRead, catalog::GetConnection},
      {"GetConnections", kRead, catalog::GetConnections},
      {"UpdateConnection", kWrite, catalog::UpdateConnection},
      {"DeleteConnection", kWrite, catalog::DeleteConnection},
      {"BatchDeleteConnection", kWrite, catalog::BatchDeleteConnection},

      {"CreateCrawler", kWrite, WithPolicy<crawlers::CreateCrawler>},
      {"GetCrawler", kRead, crawlers::GetCrawler},
      {"GetCrawlers", kRead, crawlers::GetCrawlers},
      {"BatchGetCrawlers", kRead, crawlers::BatchGetCrawlers},
      {"ListCrawlers", kRead, crawlers::ListCrawlers},
      {"UpdateCrawler", kWrite, WithPolicy<crawlers::UpdateCrawler>},
      {"DeleteCrawler", kWrite, crawlers::DeleteCrawler},
      {"StartCrawler", kWrite, crawlers::StartCrawler},
      {"StopCrawler", kWrite, crawlers::StopCrawler},
      {"GetCrawlerMetrics", kRead, crawlers::GetCrawlerMetrics},
      {"ListCrawls", kRead, crawlers::ListCrawls},
      {"UpdateCrawlerSchedule", kWrite, crawlers::UpdateCrawlerSchedule},
      {"StartCrawlerSchedule", kWrite, crawlers::StartCrawlerSchedule},
      {"StopCrawlerSchedule", kWrite, crawlers::StopCrawlerSchedule},

      {"CreateClassifier", kWrite, crawlers::CreateClassifier},
      {"GetClassifier", kRead, crawlers::GetClassifier},
      {"GetClassifiers", kRead, crawlers::GetClassifiers},
      {"UpdateClassifier", kWrite, crawlers::UpdateClassifier},
      {"DeleteClassifier", kWrite, crawlers::DeleteClassifier},

      {"TagResource", kWrite, catalog::TagResource},
      {"UntagResource", kWrite, catalog::UntagResource},
      {"GetTags", kRead, catalog::GetTags},

      {"GetLogEvents", kRead, crawlers::GetLogEvents, kLogsService},
      Scanning({"FilterLogEvents", kRead, crawlers::FilterLogEvents, kLogsService}),
      {"DescribeLogGroups", kRead, crawlers::DescribeLogGroups, kLogsService},
      {"DescribeLogStreams", kRead, crawlers::DescribeLogStreams, kLogsService},

      {"GetCrawlReport", kRead, crawlers::GetCrawlReport, kLimnoService},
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

Result<Json> Invoke(Services& services, const catalog::Caller& caller, const Operation& operation, Json& request) {
  TRY(Admit(caller, operation, request));
  if (!operation.in_transaction || (operation.on_its_own != nullptr && request[operation.errand_member])) {
    LocalClient catalog(services, caller);
    return operation.on_its_own({services, caller, catalog}, request);
  }
  Json reply;
  TRY(services.store.Transact(operation.access, [&](catalog::Transaction& store) -> Result<> {
    Context context{{store, services.settings, caller, Now()}, services};
    reply = TRY(operation.in_transaction(context, request));
    return {};
  }));
  if (operation.access == kWrite && operation.name.contains("Crawler")) services.crawlers_changed();
  return reply;
}

}  // namespace limno::api
