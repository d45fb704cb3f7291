#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "glue/client/client.h"

namespace limno::glue {

// What others depend on comes first.
enum class EntityKind : std::uint8_t { kDatabase, kConnection, kClassifier, kTable, kFunction, kPartition, kCrawler };

std::string_view NounOf(EntityKind kind);  // "Database"
std::optional<EntityKind> EntityKindOf(std::string_view noun);

// Whose catalog it is, as ARNs spell that.
struct Account {
  std::string id;
  std::string region;

  static Result<Account> Of(Client& catalog, std::string region);
  [[nodiscard]] std::string Arn(std::string_view resource) const;
};

// Anything that a catalog holds, as the request that creates it. Glue's operations differ from kind to kind in how
// they name and wrap things; this is for code that treats all kinds alike.
struct Entity {
  EntityKind kind;
  Json request;

  // From what a Get operation shows. The request may have members that the operation lacks.
  static Entity FromShown(EntityKind kind, Json shown);

  [[nodiscard]] std::string create_operation() const;
  [[nodiscard]] std::string name() const;      // With its parents' names, and in the catalog's case.
  [[nodiscard]] std::string resource() const;  // The end of its ARN; empty if it cannot have tags.
  [[nodiscard]] Entity NamesOnly() const;      // Enough for Find and Delete.

  // What its Get operation shows; null if it does not exist.
  [[nodiscard]] Result<Json> Find(Client& catalog) const;
  Result<> Create(Client& catalog) const;
  // Members that the request lacks go back to their defaults. `current` is what Find gave.
  Result<> Update(Client& catalog, const Json& current) const;
  Result<> Delete(Client& catalog) const;
};

}  // namespace limno::glue
