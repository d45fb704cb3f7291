#pragma once

#include <functional>

#include "catalog/session.h"
#include "glue/client/client.h"

namespace limno::glue {

// The client that Transact gives for a local catalog. Nothing that arrives over HTTP reaches its session.
class SessionClient : public Client {
 public:
  virtual catalog::Session& session() = 0;
};

// Null for a remote catalog.
catalog::Session* LocalSession(Client& client);

// Transact, for writing. In a dry run a local catalog does the work and rolls it back, so that it raises its own
// objections, and a remote one is only read. `work` must then leave the notes alone.
Result<> ChangeCatalog(Client& catalog, bool is_dry_run,
                       const std::function<Result<>(Client&, catalog::Transaction&)>& work);

}  // namespace limno::glue
