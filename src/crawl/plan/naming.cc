#include "crawl/plan/naming.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/digest.h"
#include "base/location.h"
#include "base/text.h"
#include "catalog/places.h"
#include "crawl/group/folder_names.h"
#include "crawl/plan/identifier.h"
#include "crawl/plan/policy.h"

namespace limno::crawl {
namespace {

constexpr std::size_t kMaxNameLength = 128;

// How new tables are named.
struct Style {
  std::string_view prefix;
  Rules rules = Rules::kAuto;
};

// The name, with `ancestors` of the folders above it in front.
std::string NameOf(const InferredTable& table, const Style& style, int ancestors) {
  std::string name = table.name.empty() ? "root" : table.name;
  std::string_view folder = table.is_named_after_files ? table.named_after : ParentFolder(table.named_after);
  for (; ancestors > 0 && !folder.empty(); folder = ParentFolder(folder)) {
    if (IsValue(BaseName(folder)) && folder.size() > table.location.size()) continue;  // One of its own partitions.
    name.insert(0, std::string(BaseName(folder)) + '_');
    --ancestors;
  }
  return (ToLower(style.prefix) + Identifier(name, style.rules)).substr(0, kMaxNameLength - table.name_suffix.size()) +
         table.name_suffix;
}

// How well an existing table at the same location stands for an inferred one; 0 for not at all.
double Likeness(const InferredTable& table, const ExistingTable& existing) {
  // Two servers may have tables of one name.
  const std::string_view connection = ValueOf(table.layout->storage.table_parameters, kConnectionName);
  if (!connection.empty() && !existing.connection.empty() && connection != existing.connection) return 0;

  const std::unordered_set<std::string_view> names(existing.columns.begin(), existing.columns.end());
  // Every copy has the last column, which so says nothing.
  const auto own_columns = std::span(table.columns).first(table.columns.size() - (table.copy ? 1 : 0));
  const auto shared =
      std::ranges::count_if(own_columns, [&](const schema::Field& column) { return names.contains(column.name); });
  const auto in_place =
      std::ranges::mismatch(table.columns, existing.columns, {}, &schema::Field::name).in1 - table.columns.begin();
  const auto most = static_cast<double>(std::max({table.columns.size(), names.size(), std::size_t{1}}));
  const double columns =
      static_cast<double>(shared + (table.binding == classify::Binding::kByPosition ? in_place : shared)) / most;

  // In falling order of weight: where the files lie, their columns, their keys, and whether it is a second table.
  const bool has_same_source = existing.source_name == table.source_name;
  const bool has_same_keys = std::ranges::equal(table.keys, existing.keys, {}, &schema::Field::name);
  const bool has_same_suffix = !table.name_suffix.empty() && existing.name.ends_with(table.name_suffix);
  if (table.copy && existing.origin == Origin::kPerson) return 0;
  // Of the copies of one folder, each is a dataset of its own, and one column in common does not make two the same.
  const bool are_neighbours = (table.copy || !existing.copy.empty()) && !has_same_source && !existing.is_at_files;
  const std::size_t fewest = std::min(own_columns.size(), names.size() - (existing.copy.empty() ? 0 : 1));
  if (are_neighbours && !IsMost(static_cast<std::uint64_t>(shared), fewest)) return 0;
  // Without a column in common, only the first table of the same files continues it, or any first one a person's.
  if (shared == 0 && !has_same_suffix && !(table.name_suffix.empty() && (has_same_source || existing.crawler.empty())))
    return 0;
  const double tie_breaks =
      (has_same_suffix ? 4 : 0) + (table.name_suffix.empty() ? 2 : 0) + (existing.crawler.empty() ? 0.5 : 1);
  return (has_same_source ? 4 : 0) + columns + (has_same_keys ? 0.5 : 0) + tie_breaks / 1e6;
}

// Whether a table that was located at a file has been given a folder beside it, as its finding asked.
bool HasMovedIntoAFolder(const ExistingTable& existing, const InferredTable& table) {
  return existing.is_at_files && existing.origin != Origin::kPerson && existing.keys.empty() && !table.is_at_files &&
         ParentFolder(table.location) == ParentFolder(existing.place) &&
         std::ranges::find_first_of(table.columns, existing.columns, {}, &schema::Field::name) != table.columns.end();
}

// A table of some of a folder's files lies at its file while it is served from there, and at the folder as a copy.
bool MayHaveMoved(const ExistingTable& existing, const InferredTable& table) {
  if (existing.origin == Origin::kPerson) return false;
  const bool is_at_file = !table.location.ends_with('/');
  return is_at_file ? !existing.copy.empty() && existing.source_name == table.name
                    : existing.is_at_files || !existing.copy.empty();
}

void FindExisting(std::span<const InferredTable* const> tables, const TableList& existing, const Style& style,
                  std::span<TableName> names) {
  std::unordered_map<std::string_view, std::vector<const ExistingTable*>> by_location;
  std::unordered_map<std::string_view, const ExistingTable*> by_name;
  for (const ExistingTable* table : existing) {
    by_location[table->place].push_back(table);
    by_name[table->name] = table;
  }
  struct Match {
    double likeness;
    std::size_t table;
    const ExistingTable* existing;
  };
  constexpr std::size_t kMaxCompared =
      256;  // Past this many at one location, only the table of the same name is tried.
  std::vector<Match> matches;
  const auto compare_at = [&](std::size_t i, const std::string& location) {
    const auto here = by_location.find(catalog::PlaceOf(location));
    if (here == by_location.end()) return;
    const auto named = by_name.find(NameOf(*tables[i], style, 0));
    const ExistingTable* namesake = named == by_name.end() ? nullptr : named->second;
    const bool is_crowded = here->second.size() > kMaxCompared && namesake != nullptr && namesake->place == here->first;
    for (const ExistingTable* candidate : is_crowded ? std::span(&namesake, 1) : std::span(here->second)) {
      if (location != tables[i]->location && !MayHaveMoved(*candidate, *tables[i])) continue;
      // Of a table and its copy, the one with the expected name is continued.
      const double likeness = Likeness(*tables[i], *candidate);
      if (likeness > 0) matches.push_back({likeness + (candidate == namesake ? 1e-7 : 0), i, candidate});
    }
  };
  for (std::size_t i = 0; i < tables.size(); ++i) {
    compare_at(i, tables[i]->location);
    for (const std::string& location : tables[i]->former_locations) compare_at(i, location);
  }
  std::ranges::stable_sort(matches, std::greater(), &Match::likeness);
  std::unordered_set<const ExistingTable*> taken;
  for (const Match& match : matches) {
    if (names[match.table].existing == nullptr && taken.insert(match.existing).second)
      names[match.table] = {match.existing->name, match.existing};
  }
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const auto named = names[i].existing == nullptr ? by_name.find(names[i].name) : by_name.end();
    if (named != by_name.end() && HasMovedIntoAFolder(*named->second, *tables[i]) && taken.insert(named->second).second)
      names[i].existing = named->second;
  }
}

// New tables whose names collide all take their parent folders' names, as far up as it takes.
Result<> TellApart(std::span<const InferredTable* const> tables, std::span<TableName> names, const Style& style,
                   const KnownTables& existing) {
  constexpr int kMaxAncestors = 4;
  for (int ancestors = 1; ancestors <= kMaxAncestors; ++ancestors) {
    std::unordered_map<std::string, std::vector<std::size_t>> claims;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].existing == nullptr) claims[names[i].name].push_back(i);
    }
    for (const auto& [name, claimants] : claims) {
      // Siblings have the same ancestors, so those cannot tell them apart.
      const auto has_other_parent = [&](std::size_t i) {
        return NameOf(*tables[i], style, kMaxAncestors) != NameOf(*tables[claimants[0]], style, kMaxAncestors);
      };
      // Nor can they tell a second table from the first one on its root.
      const ExistingTable* taken = TRY(existing.named(name));
      const bool is_taken_elsewhere =
          taken != nullptr && taken->place != catalog::PlaceOf(tables[claimants[0]]->location);
      if (!is_taken_elsewhere && std::ranges::none_of(claimants, has_other_parent)) continue;
      for (const std::size_t i : claimants) names[i].name = NameOf(*tables[i], style, ancestors);
    }
  }
  return {};
}

}  // namespace

Result<std::vector<TableName>> NameTables(std::span<const InferredTable* const> tables, const KnownTables& existing,
                                          std::string_view prefix, Rules rules) {
  const Style style{prefix, rules};
  std::vector<TableName> names;
  for (const InferredTable* table : tables) names.push_back({NameOf(*table, style, 0)});
  FindExisting(tables, existing.nearby, style, names);
  std::unordered_set<std::string> taken;
  if (rules == Rules::kAuto) TRY(TellApart(tables, names, style, existing));

  std::unordered_map<std::string, int> numbers;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].existing != nullptr) continue;
    const std::string wanted = names[i].name;
    while (!taken.insert(names[i].name).second || TRY(existing.named(names[i].name)) != nullptr) {
      const bool takes_hash = rules == Rules::kGlue && names[i].name == wanted;
      const std::string suffix =
          '_' + (takes_hash ? Hex(Md5(tables[i]->location)) : std::to_string(++numbers[wanted] + 1));
      names[i].name = wanted.substr(0, kMaxNameLength - suffix.size()) + suffix;
    }
  }
  return names;
}

}  // namespace limno::crawl
