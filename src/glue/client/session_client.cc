#include "glue/client/session_client.h"

#include "glue/client/dry_run_client.h"

namespace limno::glue {

catalog::Session* LocalSession(Client& client) {
  auto* local = dynamic_cast<SessionClient*>(&client);
  return local == nullptr ? nullptr : &local->session();
}

Result<> ChangeCatalog(Client& catalog, bool is_dry_run,
                       const std::function<Result<>(Client&, catalog::Transaction&)>& work) {
  if (!is_dry_run) return catalog.Transact(catalog::Access::kWrite, work);
  bool is_done = false;
  const Result<> outcome =
      catalog.Transact(catalog::Access::kWrite, [&](Client& client, catalog::Transaction& notes) -> Result<> {
        DryRunClient reader(client);
        TRY(work(LocalSession(client) == nullptr ? reader : client, notes));
        is_done = true;
        return Fail(ErrorKind::kCancelled, "rolled back");
      });
  return is_done ? Result<>() : outcome;
}

}  // namespace limno::glue
