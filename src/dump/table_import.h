#pragma once

#include "catalog/draft.h"
#include "dump/importer.h"

namespace limno::dump {

// Checks that what belongs to a table follows it, in an order in which it can be imported.
class RecordOrder {
 public:
  Result<> Check(const Json& record);

 private:
  Result<> CheckVersion(const Json& version);

  Json table_;  // Null after a record of any other kind.
  bool expects_versions_ = false;
  std::int64_t next_version_ = 0;
};

// Takes the records that follow a table's own.
class TableImport {
 public:
  static Result<TableImport> Begin(Importer& importer, Json record);
  static bool Takes(std::string_view type);

  Result<> Add(Json& record);
  Result<> Finish();

  // At the end of a transaction, and at the start of the next. In between, nobody sees a table that is being created.
  Result<> Pause();
  Result<> Resume();

 private:
  TableImport(Importer& importer, Json record, glue::Entity table)
      : importer_(importer), record_(std::move(record)), table_(std::move(table)) {}

  Result<> WriteVersion(const Json& shown);
  Result<> WriteTable();
  Result<> AddPartition(const Json& shown);
  Result<> FlushPartitions();
  Result<> AddStatistics(const Json& record);
  Result<> AddIndex(const Json& index);
  Result<> AddCrawlNote(const Json& note);
  [[nodiscard]] Json Request(std::string_view name, Json value) const;
  [[nodiscard]] const std::string& database() const { return record_["Entity"]["DatabaseName"].text(); }
  [[nodiscard]] const std::string& name() const { return record_["Entity"]["Name"].text(); }

  Importer& importer_;
  Json record_;
  glue::Entity table_;
  Json current_;
  Outcome outcome_ = Outcome::kCreated;
  bool has_version_ = false;
  bool is_written_ = false;  // Its earlier versions go first.
  std::vector<glue::Entity> partitions_;
  Json creation_;  // Of those partitions.
  Json::Array indexes_;
  std::optional<catalog::Draft> draft_;  // It owns the table's rows during a pause.
};

}  // namespace limno::dump
