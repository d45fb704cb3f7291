#include "catalog/short_transactions.h"

#include "base/clock.h"

namespace limno::catalog {

void Turn::LetOthersWrite() { Sleep(2); }

Result<bool> TakeTurn(Store& store, const Step& step) {
  bool has_more = true;
  TRY(store.Transact(Access::kWrite, [&](Transaction& rows) -> Result<> {
    const Turn turn;
    do {
      has_more = TRY(step(rows));
    } while (has_more && !turn.is_over());
    return {};
  }));
  return has_more;
}

Result<> InShortTransactions(Store& store, const Step& step) {
  while (TRY(TakeTurn(store, step))) Turn::LetOthersWrite();
  return {};
}

}  // namespace limno::catalog
