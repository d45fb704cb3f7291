#pragma once

#include <functional>
#include <string_view>

#include "base/json.h"
#include "catalog/store.h"

namespace limno::catalog {

// These numbers are stored.
enum class DefinitionKind : std::uint8_t {
  kConnection = 1,
  kClassifier = 2,
  kCrawler = 3,
  kTags = 4,
  kTrash = 5,
  kCrawlScope = 6,
  kActiveRun = 7,
  kSchedule = 8,
  kStack = 9,
};

// The named JSON documents of one kind.
class Definitions {
 public:
  Definitions(Transaction& store, DefinitionKind kind) : store_(store), kind_(kind) {}

  [[nodiscard]] Shelf shelf() const { return {Space::kDefinitions, static_cast<std::int64_t>(kind_)}; }

  // Null if there is none.
  [[nodiscard]] Result<Json> Find(std::string_view name) const;
  [[nodiscard]] Result<Json::Object> All() const;

  // These fail with kNotFound or kAlreadyExists, in Glue's words.
  [[nodiscard]] Result<Json> Get(std::string_view name) const;
  Result<> Create(std::string_view name, const Json& definition);
  Result<> Delete(std::string_view name);

  // Null removes the definition, if there is one.
  Result<> Put(std::string_view name, const Json& definition);

  // One page; `render` returns null to pass over a definition.
  [[nodiscard]] Result<Json> List(const Json& request, std::string_view list_name,
                                  const std::function<Result<Json>(Json definition)>& render) const;

 private:
  [[nodiscard]] Failure Missing(std::string_view name) const;
  [[nodiscard]] std::string_view Noun() const;

  Transaction& store_;
  DefinitionKind kind_;
};

}  // namespace limno::catalog
