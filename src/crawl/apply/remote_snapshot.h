#pragma once

#include <map>

#include "catalog/document.h"
#include "crawl/plan/snapshot.h"
#include "glue/client/client.h"

namespace limno::crawl {

// The tables of one database behind Glue's API, which cannot look them up by place, and so lists them all.
class RemoteTables {
 public:
  static Result<RemoteTables> List(glue::Client& catalog, const std::string& database);

  // Asks for one table again.
  Result<> Refresh(glue::Client& catalog, const std::string& name);

  [[nodiscard]] const std::string& database() const { return database_; }
  [[nodiscard]] Result<std::optional<SeenTable>> Find(const std::string& name) const;
  void FindBelow(std::string_view start, bool is_exact, std::set<std::string>& names) const;

  // Changes when a crawler writes the table, on whichever machine. Empty if none has.
  [[nodiscard]] std::string CrawlerTrace(const std::string& name) const;
  [[nodiscard]] catalog::Time CreationTime(const std::string& name) const;

 private:
  struct Entry {
    catalog::Document<catalog::Table> document;
    catalog::Time creation_time;
    std::string trace;
  };

  Result<> Add(Json shown);

  std::string database_;
  std::map<std::string, Entry> by_name_;
  std::set<std::pair<std::string, std::string>> by_place_;
};

class RemoteSnapshot final : public Snapshot {
 public:
  // Stops asking for statistics, and says so in `has_statistics`, once the catalog has failed to give any.
  RemoteSnapshot(glue::Client& catalog, catalog::Transaction& memory, const RemoteTables& tables, bool& has_statistics)
      : catalog_(catalog), memory_(memory), tables_(tables), has_statistics_(has_statistics) {}

  [[nodiscard]] const std::string& database() const override { return tables_.database(); }
  catalog::Transaction& memory() override { return memory_; }
  Result<> FindTablesAt(std::string_view place, std::set<std::string>& names) override;
  Result<> FindTablesBelow(std::string_view start, std::set<std::string>& names) override;
  Result<std::optional<SeenTable>> FindTable(const std::string& name) override { return tables_.Find(name); }
  Result<TableMemory> Recall(const std::string& table, TableMemory::Extent extent) override;
  [[nodiscard]] bool shares_columns() const override { return false; }
  Result<> VisitPartitions(const std::string& table, const std::function<void(SeenPartition)>& visit) override;
  Result<std::vector<catalog::Partition>> GetPartitions(const std::string& table,
                                                        std::span<const catalog::Values> wanted) override;
  Result<std::vector<catalog::ColumnStatistics>> StatisticsOf(const catalog::Table& table,
                                                              const catalog::Values& partition) override;

 private:
  glue::Client& catalog_;
  catalog::Transaction& memory_;
  const RemoteTables& tables_;
  bool& has_statistics_;
};

// The start of a request about a table's partitions.
Json InTable(const std::string& database, const std::string& table);

// Ties a table's memory to its creation time, which tells it from a namesake that someone makes later.
Result<> NoteCreationTime(catalog::Transaction& memory, const RemoteTables& tables, const std::string& table);

}  // namespace limno::crawl
