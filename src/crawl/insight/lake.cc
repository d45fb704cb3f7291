#include "crawl/insight/lake.h"

#include <algorithm>

#include "base/location.h"

namespace limno::crawl {

Lake::Lake(Scope scope, Survey survey, std::vector<ExistingTable> existing)
    : scope_(std::move(scope)),
      survey_(std::move(survey)),
      existing_(std::move(existing)),
      description_(Describe(survey_, scope_.grouping, PinsOf(existing_, scope_.grouping))) {
  std::vector<const InferredTable*> tables;
  for (const InferredTable& table : description_.tables) tables.push_back(&table);
  names_ = NameTables(tables, existing_, scope_.table_prefix, scope_.grouping.rules);
  for (std::size_t i = 0; i < tables.size(); ++i) {
    tables[i]->findings.AppendTo(findings_, NameOf(i));
    if (tables[i]->is_registered) {
      places_[survey_.Find(tables[i]->location)].push_back({i});
      continue;
    }
    for (const InferredPartition& partition : tables[i]->partitions)
      places_[partition.folder].push_back({i, &partition});
  }
  description_.findings.AppendTo(findings_, "");
  findings_ = FoldFindings(std::move(findings_));
}

Result<std::unique_ptr<Lake>> Lake::Recall(glue::Client& catalog, const Scope& scope) {
  std::optional<Survey> survey;
  TRY(catalog.Transact(catalog::Access::kRead, [&](glue::Client&, catalog::Transaction& notes) -> Result<> {
    survey = TRY(crawl::Recall(notes, scope));
    return {};
  }));
  if (!survey)
    return Fail(ErrorKind::kNotFound, "no crawl of it is remembered").About(scope.target).Fix("crawl it first");
  return std::make_unique<Lake>(scope, *std::move(survey), TRY(ListExistingTables(catalog, scope.database)));
}

const Lake::Place* Lake::PlaceOf(const FolderSummary& folder, const Verdict* verdict, std::string_view file) const {
  const auto places = places_.find(&folder);
  if (places == places_.end()) return nullptr;
  const auto place = std::ranges::find_if(places->second, [&](const Place& it) {
    if (it.partition == nullptr || (verdict != nullptr && verdict->status == Status::kNotSampled)) return true;
    const std::string_view own_file = std::string_view(it.partition->location).substr(folder.url().size());
    const auto has_verdict = [&](const Part& part) { return verdict == nullptr || part.group->verdict == verdict; };
    return (own_file.empty() || file.empty() || own_file == file) &&
           std::ranges::any_of(it.partition->parts, has_verdict);
  });
  return place == places->second.end() ? nullptr : &*place;
}

Result<std::vector<Scope>> RememberedScopes(glue::Client& catalog) {
  std::vector<Scope> scopes;
  TRY(catalog.Transact(catalog::Access::kRead, [&](glue::Client&, catalog::Transaction& notes) -> Result<> {
    scopes = TRY(ListScopes(notes));
    return {};
  }));
  return scopes;
}

const Scope* ScopeHolding(std::span<const Scope> scopes, std::string_view url, std::string_view database) {
  const Scope* nearest = nullptr;
  for (const Scope& scope : scopes) {
    // A target that is one file may have made a table of its folder.
    const bool holds = AsFolder(url).starts_with(scope.target) ||
                       (nearest == nullptr && ParentFolder(scope.target) == url && !database.empty());
    if (!holds || (!database.empty() && scope.database != database)) continue;
    if (nearest == nullptr || scope.target.size() >= nearest->target.size()) nearest = &scope;
  }
  return nearest;
}

}  // namespace limno::crawl
