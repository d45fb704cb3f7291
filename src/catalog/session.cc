#include "catalog/session.h"

#include "catalog/short_transactions.h"

namespace limno::catalog {

Result<> Catalog::Transact(Access access, const std::function<Result<>(Session&)>& work) const {
  return store.Transact(access, [&](Transaction& rows) {
    Session session{rows, settings, caller, Now()};
    return work(session);
  });
}

Result<> Catalog::InShortTransactions(const std::function<Result<bool>(Session&)>& step) const {
  return catalog::InShortTransactions(store, [&](Transaction& rows) {
    Session session{rows, settings, caller, Now()};
    return step(session);
  });
}

}  // namespace limno::catalog
