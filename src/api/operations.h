#pragma once

#include <atomic>
#include <functional>
#include <span>
#include <string_view>

#include "api/lake_cache.h"
#include "catalog/session.h"
#include "glue/client/client.h"
#include "objects/access_policy.h"

namespace limno::api {

// What the operations of one process share.
struct Services {
  catalog::Store& store;
  catalog::CatalogSettings settings;
  objects::AccessPolicy policy;
  std::function<void()> crawlers_changed = [] {};  // Called once such a change is durable.
  std::atomic<bool> is_stopping = false;
  std::atomic<int> previews = 0;
  LakeCache lakes;
};

// For an operation that runs in one transaction.
struct Context : catalog::Session {
  Services& services;
  bool is_rehearsal = false;  // It will be rolled back, and must touch nothing outside the store.
};

// For one that takes long, and so makes its own calls on the catalog.
struct Errand {
  Services& services;
  const catalog::Caller& caller;
  glue::Client& catalog;
};

constexpr std::string_view kGlueService = "AWSGlue";

struct Operation {
  std::string_view name;
  catalog::Access access;  // A read-only key may call those that read.
  std::function<Result<Json>(Context&, Json& request)> in_transaction;
  std::string_view service = kGlueService;  // What precedes the name in X-Amz-Target.
  Result<Json> (*on_its_own)(const Errand&, Json& request) = nullptr;
  // For one that has both ways: the member of a request that makes it an errand, unless a transaction is open.
  std::string_view errand_member;
  bool may_scan = false;  // It is mostly quick, but may have to read all of a large table or catalog.
};

// The one list of operations. Their input shapes go by the same names; see model/model.h.
std::span<const Operation> Operations();

// Fails with UnknownOperationException.
Result<const Operation*> FindOperation(std::string_view name);

// Checks the request and the caller's right, and answers. The reply may hold raw JSON.
Result<Json> Invoke(Services& services, const catalog::Caller& caller, const Operation& operation, Json& request);
Result<Json> InvokeIn(Context& context, const Operation& operation, Json& request);

}  // namespace limno::api
