#pragma once

#include <cstdint>
#include <string>

#include "base/clock.h"
#include "base/json.h"
#include "catalog/store.h"
#include "catalog/vault.h"

namespace limno::catalog {

struct CatalogSettings {
  std::string account_id = "123456789012";
  std::string region = "us-east-1";
  std::int64_t kept_table_versions = 0;  // Of earlier versions; 0 keeps all.
  Vault* vault = nullptr;
};

struct Caller {
  std::string arn;
  bool read_only = false;
};

// Who is calling, when, and in which transaction.
//
// The catalog's operations are Glue's: `Result<Json> Operation(Session&, Json& request)`, where the request already has
// the shape of Glue's model and may be consumed. One that fails may have written; its transaction is then rolled back.
struct Session {
  Transaction& store;
  const CatalogSettings& settings;
  const Caller& caller;
  Millis now = 0;

  // Glue's entities carry whole seconds.
  [[nodiscard]] std::int64_t seconds() const { return now / kSecond; }
};

// The reply of an operation that has nothing to say.
inline Json Done() { return Json::Object{}; }

// An object of one member, which is moved in: a braced list would copy it.
inline Json Reply(std::string_view name, Json value) {
  Json reply;
  reply.Set(name, std::move(value));
  return reply;
}

}  // namespace limno::catalog
