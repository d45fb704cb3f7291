#pragma once

#include "crawl/apply/destination.h"
#include "crawl/memory/scopes.h"

namespace limno::crawl {

// Remembers surveys. It writes only what differs from what is stored, and nothing if nothing does.
class ScopeWriter {
 public:
  ScopeWriter(glue::Client& catalog, const Ledger& ledger) : catalog_(catalog), ledger_(ledger) {}

  // `seen` is what was stored before the survey began.
  Result<> Add(Scope scope, const ScopeMemory& seen, const Survey& survey, std::span<const CoveredFinding> findings);
  Result<> Flush();

  // Whether one was left out, because another crawl had remembered its scope meanwhile.
  [[nodiscard]] bool was_overtaken() const { return was_overtaken_; }

 private:
  struct Update {
    Scope scope;
    std::optional<Scope> before;
    ListUpdate survey;
    ListUpdate findings;
    bool is_committed = false;
  };

  Result<> Commit(catalog::Transaction& store, Update& update);

  glue::Client& catalog_;
  const Ledger& ledger_;
  std::vector<Update> updates_;
  bool was_overtaken_ = false;
};

// Lets go of a crawler's surveys, but for those of the scopes of these names.
Result<> ForgetOtherScopes(glue::Client& catalog, const std::string& crawler, const std::set<std::string>& names);

}  // namespace limno::crawl
