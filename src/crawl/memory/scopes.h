#pragma once

#include <set>

#include "base/codec.h"
#include "crawl/group/group.h"
#include "crawl/memory/ledger.h"
#include "crawl/memory/results.h"
#include "crawl/scan/scan.h"

namespace limno::crawl {

// One crawler's view of one target. Its last survey is remembered, so that the next crawl opens only what changed, and
// so that `explain` and the lake map need not list anything.
struct Scope {
  std::string crawler;
  std::string database;
  std::string target;  // With a trailing slash, even if it is a file.
  std::optional<classify::TableFormat> table_format;
  std::uint64_t fingerprint = 0;  // Of all that decides how files are classified. With another, all are read again.
  bool has_glue_rules = false;
  bool combines = false;
  int table_level = 0;
  std::string table_prefix;

  // As in the survey.
  std::string root;
  bool is_of_one_file = false;

  // Set when it is stored.
  std::int64_t id = 0;      // Larger for one that was first crawled later.
  Ledger::Stamp stamp = 0;  // Of its last change. 0 in format 1, which kept no results.

  [[nodiscard]] bool has_results() const { return stamp != 0; }
  [[nodiscard]] std::string name() const;
  [[nodiscard]] GroupingOptions grouping() const;
  void SetGrouping(const GroupingOptions& grouping);

  bool operator==(const Scope&) const = default;
  static constexpr auto Members() {
    return std::tuple{Required("Id", &Scope::id),
                      Required("Crawler", &Scope::crawler),
                      Required("Database", &Scope::database),
                      Required("Target", &Scope::target),
                      Member{"Format", &Scope::table_format},
                      Required("Fingerprint", &Scope::fingerprint),
                      Member{"GlueRules", &Scope::has_glue_rules},
                      Member{"Combine", &Scope::combines},
                      Member{"TableLevel", &Scope::table_level},
                      Member{"TablePrefix", &Scope::table_prefix},
                      Required("Root", &Scope::root),
                      Member{"OneFile", &Scope::is_of_one_file},
                      Member{"Stamp", &Scope::stamp}};
  }
};

// What is remembered under a scope's name.
struct ScopeMemory {
  std::optional<Scope> scope;
  StoredList survey;
  StoredList findings;  // Those that no table's memory has.

  static Result<ScopeMemory> Open(catalog::Transaction& store, const std::string& name);
  // `scope` must be there.
  [[nodiscard]] Result<Survey> ReadSurvey(catalog::Transaction& store) const;
};

// The one that was first crawled last comes last.
Result<std::vector<Scope>> ListScopes(catalog::Transaction& store);
// Takes the place of `before`. The lists are the caller's to commit.
Result<> SaveScope(catalog::Transaction& store, Scope scope, const std::optional<Scope>& before);

// A crawler's scopes, but for those of these names.
Result<std::vector<Scope>> OtherScopes(catalog::Transaction& store, const std::string& crawler,
                                       const std::set<std::string>& names = {});
Result<> ForgetScope(catalog::Transaction& store, const Scope& scope);

}  // namespace limno::crawl
