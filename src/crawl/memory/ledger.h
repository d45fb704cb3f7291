#pragma once

#include <string>

#include "base/clock.h"
#include "catalog/store.h"

namespace limno::crawl {

// Tells a crawl whether another has written about a place since it began to list. If so it was overtaken: its listing
// may be the older one, and must not undo anything.
//
// Each write gets a stamp: the time in microseconds, but always more than the stamp before, so that no clock need be
// right.
class Ledger {
 public:
  using Stamp = std::int64_t;

  // The last stamp that any crawl gave.
  static Result<Stamp> LastStamp(catalog::Transaction& store);

  // To be made before listing.
  static Result<Ledger> Begin(catalog::Transaction& store);
  // For a listing that was made earlier, on other machines.
  void BackdateTo(Millis listed_at);

  [[nodiscard]] Result<bool> IsOvertaken(catalog::Transaction& store, std::string_view database,
                                         std::string_view place) const;
  // Returns the write's stamp.
  Result<Stamp> Enter(catalog::Transaction& store, std::string_view database, std::string_view place) const;

 private:
  Ledger(Stamp began, std::string crawl) : began_(began), crawl_(std::move(crawl)) {}

  Stamp began_;
  std::string crawl_;  // Tells its own entries from those of others.
};

}  // namespace limno::crawl
