#pragma once

#include "catalog/session.h"
#include "dump/import.h"
#include "glue/client/entity.h"

namespace limno::dump {

enum class Outcome : std::uint8_t { kCreated, kOverwritten, kSame, kLeftOut };

// What the steps of one import share.
struct Importer {
  const ImportOptions& options;
  glue::Account account;
  ImportReport report;
  Json::Array indexes_to_create;  // Requests that wait for the end of the transaction.

  // Of the transaction that is open.
  glue::Client* catalog = nullptr;
  catalog::Transaction* notes = nullptr;
  catalog::Session* local = nullptr;  // Null for a remote catalog.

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

}  // namespace limno::dump
