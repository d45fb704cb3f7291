#pragma once

#include <memory>

#include "api/local_client.h"
#include "store/stores.h"
#include "support/results.h"

namespace limno {

using namespace api;
using namespace catalog;
using namespace store;

// A store with a client on it.
struct TestCatalog {
  explicit TestCatalog(Result<std::unique_ptr<Store>> opened = OpenTemporaryStore()) : store(Must(std::move(opened))) {}

  Json Call(std::string_view operation, Json request) { return Must(client.Call(operation, std::move(request))); }

  std::unique_ptr<Store> store;
  Vault vault{[](bool) { return "a secret"; }};
  Services services{.store = *store, .settings = {.vault = &vault}};
  LocalClient client{services, {}};
};

}  // namespace limno
