#include "store/migrations.h"

#include <array>

namespace limno::store {
namespace {

std::string CreateShelves(const SqlBackend& backend) {
  const auto table = [&](catalog::Space space, std::string_view option) {
    return fmt::format(
        "CREATE TABLE {0} (owner BIGINT NOT NULL, key {1} NOT NULL, value {1} NOT NULL, PRIMARY KEY (owner, key)) {2};",
        TableOf(space), backend.bytes_type, option);
  };
  using enum catalog::Space;
  std::string script;
  for (const catalog::Space space :
       {kDatabases, kTables, kFunctions, kTableVersions, kPartitionTemplates, kDefinitions, kCrawlRuns, kCrawlMemory}) {
    script += table(space, "");
  }
  for (const catalog::Space space : {kStatistics, kPartitions, kIndexEntries, kCrawlLogs}) {
    script += table(space, backend.small_rows_option);
  }
  return script;
}

// Step N turns format N - 1 into format N. A released step never changes: add one, and a catalog to
// tests/store/formats.
constexpr std::array kSteps = {CreateShelves};
constexpr int kCurrentVersion = kSteps.size();

Result<int> KnownVersion(const SqlBackend& backend, SqlConnection& connection) {
  const int version = TRY(connection.FormatVersion());
  if (version <= kCurrentVersion) return version;
  return Fail(ErrorKind::kUnsupported, "this catalog has format {}, and this Limno reads formats up to {}", version,
              kCurrentVersion)
      .About(backend.name)
      .Fix("upgrade Limno; the catalog was not changed");
}

}  // namespace

std::string_view TableOf(catalog::Space space) {
  constexpr std::string_view kNames[] = {"limno_databases",      "limno_tables",        "limno_functions",
                                         "limno_table_versions", "limno_statistics",    "limno_partition_templates",
                                         "limno_partitions",     "limno_index_entries", "limno_definitions",
                                         "limno_crawl_runs",     "limno_crawl_logs",    "limno_crawl_memory"};
  return kNames[static_cast<int>(space)];
}

Result<> Migrate(const SqlBackend& backend, SqlConnection& connection) {
  const int found = TRY(KnownVersion(backend, connection));
  TRY(connection.Adopt());
  if (found == kCurrentVersion) return {};
  TRY(connection.Begin(catalog::Access::kWrite));
  // Another process may have got here first.
  for (int version = TRY(KnownVersion(backend, connection)); version < kCurrentVersion; ++version) {
    TRY(connection.Execute(kSteps[static_cast<std::size_t>(version)](backend)));
  }
  TRY(connection.SetFormatVersion(kCurrentVersion));
  return connection.Execute("COMMIT");
}

}  // namespace limno::store
