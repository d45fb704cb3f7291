#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/store.h"
#include "crawl/group/group.h"
#include "crawl/scan/scan.h"

namespace limno::crawl {

// One crawler's view of one target. Its last survey is remembered, so that the next crawl opens only what changed,
// and so that `explain` and the lake map need not list anything.
struct Scope {
  std::string crawler;
  std::string database;
  std::string target;  // With a trailing slash, even if it is a file.
  std::optional<classify::TableFormat> table_format;

  std::uint64_t fingerprint = 0;  // Of all that decides how files are classified. With another, nothing is recalled.
  GroupingOptions grouping;
  std::string table_prefix;
  std::string revision;  // Of the stored survey; set by ListScopes.

  [[nodiscard]] std::string name() const;
};

// The most recently begun last.
Result<std::vector<Scope>> ListScopes(catalog::Transaction& notes);

// Nothing if no survey with the scope's fingerprint is remembered.
Result<std::optional<Survey>> Recall(catalog::Transaction& notes, const Scope& scope);

// Writes only the folders that differ from what is stored. `recalled` is what Recall gave.
Result<> Remember(catalog::Transaction& notes, const Scope& scope, const Survey& survey, const Survey* recalled);

// Lets go of a crawler's surveys, but for those of the scopes in `kept`.
Result<> Forget(catalog::Transaction& notes, std::string_view crawler, std::span<const Scope> kept = {});

// A survey as bytes, for sharing a crawl between machines. Absorbing pieces in any order gives the same whole.
std::string EncodeSurvey(const Survey& survey);
Result<> AbsorbSurvey(std::string_view bytes, Survey& into);

}  // namespace limno::crawl
