#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "catalog/store.h"

namespace limno::catalog {

// How an entity is stored: the few facts that rules need, and the text of its reply, so that reading copies bytes.
struct Record {
  Json facts;
  std::string document;

  static Result<Record> Decode(std::string_view row);
  static Result<std::optional<Record>> Find(Transaction& store, Shelf shelf, std::string_view key);

  [[nodiscard]] std::string Encode() const;
  [[nodiscard]] Result<Json> Parsed() const { return ParseStored(document); }

  static Result<Json> ParseStored(std::string_view json);
};

}  // namespace limno::catalog
