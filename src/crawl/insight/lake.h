#pragma once

#include <memory>
#include <unordered_map>

#include "crawl/describe/describe.h"
#include "crawl/memory.h"
#include "crawl/plan/naming.h"
#include "glue/client/client.h"

namespace limno::crawl {

// A crawl stopped before it plans: a survey with its tables, their names and all findings.
class Lake {
 public:
  Lake(Scope scope, Survey survey, std::vector<ExistingTable> existing);
  Lake(const Lake&) = delete;

  // From the last crawl's memory, without listing anything.
  static Result<std::unique_ptr<Lake>> Recall(glue::Client& catalog, const Scope& scope);

  struct Place {
    std::size_t table = 0;
    const InferredPartition* partition = nullptr;
  };

  [[nodiscard]] const Scope& scope() const { return scope_; }
  [[nodiscard]] const Survey& survey() const { return survey_; }
  [[nodiscard]] const Description& description() const { return description_; }
  [[nodiscard]] const std::string& NameOf(std::size_t table) const { return names_[table].name; }
  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }

  // The table that reads a group of files; for one located at its files, the one that reads `file`.
  [[nodiscard]] const Place* PlaceOf(const FolderSummary& folder, const Verdict* verdict,
                                     std::string_view file = "") const;

 private:
  Scope scope_;
  Survey survey_;
  std::vector<ExistingTable> existing_;
  Description description_;
  std::vector<TableName> names_;
  std::vector<Finding> findings_;
  std::unordered_map<const FolderSummary*, std::vector<Place>> places_;
};

// The scopes of earlier crawls, the most recently begun last.
Result<std::vector<Scope>> RememberedScopes(glue::Client& catalog);

// Of those whose target holds `url`, the one nearest to it. An empty `database` stands for any.
const Scope* ScopeHolding(std::span<const Scope> scopes, std::string_view url, std::string_view database);

}  // namespace limno::crawl
