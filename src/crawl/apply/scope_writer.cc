#include "crawl/apply/scope_writer.h"

#include "crawl/apply/memory_writes.h"
#include "crawl/memory/survey_records.h"

namespace limno::crawl {

Result<> ScopeWriter::Add(Scope scope, const ScopeMemory& seen, const Survey& survey,
                          std::span<const CoveredFinding> findings) {
  constexpr std::size_t kMaxHeldBytes = 2 << 20;
  constexpr std::size_t kMaxHeldUpdates = 256;

  scope.root = survey.root;
  scope.is_of_one_file = survey.is_of_one_file;
  if (seen.scope) {
    scope.id = seen.scope->id;
    scope.stamp = seen.scope->stamp;
  }
  Update update{std::move(scope), seen.scope, ListUpdate(seen.survey), ListUpdate(seen.findings)};
  TRY(ForEachRecord(survey, [&](std::string_view record) {
    update.survey.Add(record);
    return update.survey.unwritten_bytes() > kMaxHeldBytes ? WriteAhead(catalog_, update.survey) : Result<>();
  }));
  WriteFindings(findings, update.findings);
  if (update.scope == seen.scope && !update.survey.changes_anything() && !update.findings.changes_anything()) return {};

  TRY(WriteAhead(catalog_, update.survey));
  TRY(WriteAhead(catalog_, update.findings));
  updates_.push_back(std::move(update));
  return updates_.size() < kMaxHeldUpdates ? Result<>() : Flush();
}

Result<> ScopeWriter::Commit(catalog::Transaction& store, Update& update) {
  Scope& scope = update.scope;
  const bool may_commit = !TRY(ledger_.IsOvertaken(store, scope.database, scope.name())) &&
                          TRY(update.survey.CanCommit(store)) && TRY(update.findings.CanCommit(store));
  if (!may_commit) {
    was_overtaken_ = true;
    return {};
  }
  TRY(update.survey.Commit(store));
  TRY(update.findings.Commit(store));
  scope.stamp = TRY(ledger_.Enter(store, scope.database, scope.name()));
  update.is_committed = true;
  return SaveScope(store, scope, update.before);
}

Result<> ScopeWriter::Flush() {
  if (updates_.empty()) return {};
  auto next = updates_.begin();
  TRY(glue::InTurns(catalog_, [&](glue::Client&, catalog::Transaction& store) -> Result<bool> {
    TRY(Commit(store, *next));
    return ++next != updates_.end();
  }));
  for (const Update& update : std::exchange(updates_, {})) {
    if (!update.is_committed) continue;
    TRY(ClearUp(catalog_, update.survey));
    TRY(ClearUp(catalog_, update.findings));
  }
  return {};
}

Result<> ForgetOtherScopes(glue::Client& catalog, const std::string& crawler, const std::set<std::string>& names) {
  std::vector<Scope> others;
  TRY(catalog.Transact(catalog::Access::kRead, [&](glue::Client&, catalog::Transaction& store) -> Result<> {
    others = TRY(OtherScopes(store, crawler, names));
    return {};
  }));
  if (others.empty()) return {};
  return glue::InTurns(catalog, [&](glue::Client&, catalog::Transaction& store) -> Result<bool> {
    TRY(ForgetScope(store, others.back()));
    others.pop_back();
    return !others.empty();
  });
}

}  // namespace limno::crawl
