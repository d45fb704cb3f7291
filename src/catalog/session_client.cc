#include "catalog/session_client.h"

#include "catalog/dry_run_client.h"

namespace limno {

Session* LocalSession(Client& client) {
  auto* local = dynamic_cast<SessionClient*>(&client);
  return local == nullptr ? nullptr : &local->session();
}

Result<> ChangeCatalog(Client& catalog, bool is_dry_run, const std::function<Result<>(Client&, Transaction&)>& work) {
  if (!is_dry_run) return catalog.Transact(Access::kWrite, work);
  bool is_done = false;
  const Result<> outcome = catalog.Transact(Access::kWrite, [&](Client& client, Transaction& notes) -> Result<> {
    DryRunClient reader(client);
    TRY(work(LocalSession(client) == nullptr ? reader : client, notes));
    is_done = true;
    return Fail(ErrorKind::kCancelled, "rolled back");
  });
  return is_done ? Result<>() : outcome;
}

}  // namespace limno
