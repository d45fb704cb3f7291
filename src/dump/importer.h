#pragma once

#include "catalog/session.h"
#include "dump/import.h"
#include "glue/client/entity.h"

namespace limno::dump {

enum class Outcome : std::uint8_t { kCreated, kOverwritten, kSame, kLeftOut };

// What the steps of one import share.
struct Importer {
  glue::Client& catalog;
  catalog::Transaction& notes;
  catalog::Session* local;  // Null for a remote catalog.
  const ImportOptions& options;
  glue::Account account;
  ImportReport report;

  // What becomes of `wanted` where the catalog has `current`, which may be null.
  [[nodiscard]] Outcome Judge(const Json& wanted, const Json& current) const;
  [[nodiscard]] Outcome Judge(const glue::Entity& wanted, const Json& current) const;
  void Count(std::string_view type, Outcome outcome);
  void Remark(std::string text);

  // Creates or updates the entity that `shown` describes, as `outcome` says.
  Result<> Write(const glue::Entity& entity, const Json& shown, Outcome outcome, const Json& current);
  Result<> AddTags(const std::string& resource, const Json& tags);
};

// The entity that a Get operation showed, with only the members that create it, or Glue's objection to those.
Result<glue::Entity> CheckedEntity(glue::EntityKind kind, const Json& shown);

// Takes the records that follow a table's own.
class TableImport {
 public:
  static Result<TableImport> Begin(Importer& importer, Json record);
  static bool Takes(std::string_view type);

  Result<> Add(Json& record);
  Result<> Finish();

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

  Importer& importer_;
  Json record_;
  glue::Entity table_;
  Json current_;
  Outcome outcome_ = Outcome::kCreated;
  bool has_version_ = false;
  bool is_written_ = false;  // Its earlier versions go first.
  std::vector<glue::Entity> partitions_;
  Json creation_;  // Of those partitions.
};

}  // namespace limno::dump
