// Where tables start under `--rules auto`. docs/grouping.md states the rules.

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "crawl/group/agreement.h"
#include "crawl/group/folder_names.h"
#include "crawl/group/group.h"
#include "crawl/group/kinds.h"

namespace limno::crawl {
namespace {

using Namesakes = std::vector<const Node*>;  // Folders of one name: one, or one below each of many values.

// A unit that the name above it may still take in.
struct Candidate {
  Unit unit;
  Namesakes namesakes;
  bool has_named_keys = false;
};

// What lies in and below a name, down to the next names.
struct Run {
  std::map<std::string_view, Namesakes> beside_values;  // Names directly below it.
  std::map<std::string_view, Namesakes> below_values;
  bool has_partitions = false;
};

std::string NamesOf(std::span<const Candidate> candidates) {
  std::vector<std::string> names;
  for (const Candidate& one : candidates | std::views::take(4)) names.emplace_back(one.unit.named_after->name);
  return Join(names, ", ") + (candidates.size() > names.size() ? ", ..." : "");
}

class AutoRules {
 public:
  AutoRules(const Tree& tree, const GroupingOptions& options, const Pins& pins)
      : tree_(tree), options_(options), pins_(pins) {}

  Grouping Group() && {
    if (tree_.root().is_table_format()) {
      KeepTableFormat(tree_.root());
    } else {
      Keep(Resolve({&tree_.root()}, &tree_.root(), false));
    }
    return {.units = std::move(units_)};
  }

 private:
  // Gathers the table of one name, keeping the tables of other names below it on the way.
  // Below a table level that was set, all is `forced` into one table.
  Candidate Resolve(const Namesakes& namesakes, const Node* root, bool forced) {
    const Node* first = namesakes.front();
    Candidate own{.unit = {.root = root, .named_after = first, .pin = root == first ? PinOf(*root) : nullptr},
                  .namesakes = namesakes};
    if (own.unit.pin != nullptr) {
      own.unit.reasons.push_back(fmt::format("{}a table that exists keeps its root",
                                             root->is_value ? "" : "it is a name, names are tables, and "));
    }
    if (!forced && options_.table_level > 0 && first->level >= options_.table_level) {
      forced = true;
      own.unit.reasons.push_back(fmt::format("the table level is set to {}", options_.table_level));
    }
    Run run;
    for (const Node* node : namesakes) Walk(*node, false, own, run);
    if (run.has_partitions || !run.below_values.empty()) {
      own.unit.reasons.push_back(
          fmt::format("{} is the name above folders that are values: key=value, numbers, dates or ids", root->name));
    }
    TakeNamesBelowValues(own, run, forced);
    TakeNamesBesideValues(own, run, forced);
    return own;
  }

  void Walk(const Node& node, bool below_value, Candidate& own, Run& run) {
    if (!node.parts.empty()) own.unit.folders.push_back(&node);
    run.has_partitions = run.has_partitions || (below_value && !node.parts.empty());
    const auto is_own_table = [this](const Node* child) { return !child->is_value || PinOf(*child) != nullptr; };
    const bool values_are_tables = own.unit.pin == nullptr && std::ranges::all_of(node.children, is_own_table);
    const bool is_at_root = &node == own.unit.root;
    for (const Node* child : node.children) {
      const bool is_kept_apart = PinOf(*child) != nullptr && (child->is_value ? values_are_tables : !is_at_root);
      if (child->is_table_format()) {
        KeepTableFormat(*child);
      } else if (child->level <= options_.table_level || is_kept_apart) {
        Keep(Resolve({child}, child, false));
      } else if (child->is_value) {
        own.has_named_keys = own.has_named_keys || SplitKeyValue(child->name).has_value();
        Walk(*child, true, own, run);
        // Someone's table over one partition must not take it from the table that has the others.
        if (PinOf(*child) != nullptr) KeepOnlyOwn(*child);
      } else {
        (below_value ? run.below_values : run.beside_values)[child->name].push_back(child);
      }
    }
  }

  void TakeNamesBelowValues(Candidate& own, const Run& run, bool forced) {
    // Copies have no say, unless there is nothing else.
    const auto is_copy = [](const auto& entry) { return entry.second.front()->is_copy; };
    const auto originals = std::ranges::count_if(run.below_values, std::not_fn(is_copy));
    std::vector<Candidate> names;
    std::vector<Candidate> copies;
    for (const auto& entry : run.below_values) {
      Candidate named = Resolve(entry.second, own.unit.root, forced);
      if (!named.unit.folders.empty())
        (is_copy(entry) && originals > 0 && !forced ? copies : names).push_back(std::move(named));
    }
    const bool is_lone = names.size() == 1 && run.below_values.size() == 1 + copies.size();
    if (is_lone && (forced || !run.has_partitions || Continues(own, names[0]))) {
      own.unit.reasons.push_back(
          fmt::format("{} is the only name below those values, so it is passed over", NamesOf(names)));
      own.unit.passed_over.insert(names[0].namesakes.begin(), names[0].namesakes.end());
      Absorb(own, std::move(names[0]));
      names.clear();
    }
    TakeAgreeing(own, names, forced, run.has_partitions, true);
    // An odd name does not break up the table that the others are.
    if (own.unit.pin != nullptr && own.unit.pin->is_crawled && own.unit.folders.empty()) TakeFitting(own, names, true);
    names.append_range(copies);
    for (Candidate& named : names) {
      named.unit.reasons.insert(named.unit.reasons.begin(),
                                fmt::format("{} recurs below the values in {}, beside names with other columns",
                                            named.unit.named_after->name, own.unit.root->name));
      Keep(std::move(named));
    }
  }

  // Whether a lone name below values holds the same dataset as the value folders that hold files themselves.
  bool Continues(const Candidate& own, const Candidate& named) {
    const Node& folder = *named.unit.named_after;
    if (folder.is_copy && folder.parent->parts.empty()) return false;
    return FilesIn(own.unit.folders) * 2 < FilesIn(named.unit.folders) || Agree(OffersOf(own), OffersOf(named));
  }

  // A name that is a table already stays one. It may be a partition too, as it would be in a first crawl: otherwise
  // the table that its new siblings make would lack its rows.
  void TakeNamesBesideValues(Candidate& own, const Run& run, bool forced) {
    const Pin* pin = own.unit.pin;
    const bool is_nested = own.unit.root != own.unit.named_after;
    const bool takes_partitions = pin != nullptr && pin->is_partitioned && !own.has_named_keys;
    std::vector<Candidate> names;  // Those that may be values of a key.
    std::vector<Candidate> others;
    for (const auto& [name, namesakes] : run.beside_values) {
      const bool exists = !is_nested && PinOf(*namesakes.front()) != nullptr;
      Candidate named = Resolve(namesakes, is_nested ? own.unit.root : namesakes.front(), forced && !exists);
      if (named.unit.folders.empty()) continue;
      if (exists) Keep(named);
      const bool may_be_value =
          (!named.has_named_keys || options_.combine_compatible_schemas) && !named.unit.named_after->is_copy;
      (forced || (may_be_value && (pin == nullptr || pin->is_partitioned)) ? names : others)
          .push_back(std::move(named));
    }
    TakeAgreeing(own, names, forced, run.has_partitions, !own.has_named_keys);
    for (Candidate& named : names) {
      named.unit.reasons.emplace_back(
          names.size() > 1 ? "it is a name, and too few of its siblings have the same columns to make them partitions"
                           : "it is a name, and names are tables");
    }
    for (Candidate& named : others) {
      named.unit.reasons.emplace_back(named.unit.named_after->is_copy
                                          ? "its name marks it as a copy, which never joins its siblings"
                                          : "it is a name, and names are tables");
      names.push_back(std::move(named));
    }
    if (takes_partitions) TakeFitting(own, names, run.has_partitions);
    for (Candidate& named : names) {
      if (named.unit.pin == nullptr) Keep(std::move(named));
    }
  }

  // Takes those names out of `names` that hold more rows of the table that `own` is already.
  void TakeFitting(Candidate& own, std::vector<Candidate>& names, bool has_values) {
    const auto fitting = std::ranges::stable_partition(
        names, [&](const Candidate& named) { return !Fits(*own.unit.pin, named, has_values); });
    if (fitting.empty()) return;
    own.unit.reasons.push_back(fmt::format(
        "the folders {} hold the table's columns, so they are partitions and not tables", NamesOf(fitting)));
    for (Candidate& named : fitting) Absorb(own, std::move(named));
    names.erase(fitting.begin(), fitting.end());
  }

  // Takes those names out of `names` that are values of one more key: those that agree among themselves, unless the
  // table's partitions so far outweigh them, and those that agree with these partitions, if names `may_join` them.
  void TakeAgreeing(Candidate& own, std::vector<Candidate>& names, bool forced, bool has_partitions, bool may_join) {
    // Tables that exist are not made into a new one, unless at least two new folders would make it anyway.
    const auto is_new = [](const Candidate& named) { return named.unit.pin == nullptr; };
    if (std::ranges::count_if(names, is_new) < (has_partitions ? 1 : 2) && !forced) return;
    std::vector<Offers> offers;
    for (const Candidate& named : names) {
      const bool stands_apart = named.unit.named_after->is_copy || (!is_new(named) && !named.unit.pin->is_crawled);
      offers.push_back(stands_apart ? Offers() : OffersOf(named));
    }
    const Offers own_offers = has_partitions && may_join ? OffersOf(own) : Offers();
    std::vector<std::size_t> cluster = AgreeingSiblings(offers);
    std::uint64_t files_in_cluster = 0;
    for (const std::size_t i : cluster) files_in_cluster += FilesIn(names[i].unit.folders);
    const auto new_in_cluster = std::ranges::count_if(cluster, [&](std::size_t i) { return is_new(names[i]); });
    if ((has_partitions && files_in_cluster <= FilesIn(own.unit.folders)) || new_in_cluster < 2) cluster.clear();
    std::vector<Candidate> taken;
    std::vector<Candidate> left;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const bool agrees = std::ranges::binary_search(cluster, i) || (is_new(names[i]) && Agree(own_offers, offers[i]));
      (forced || agrees ? taken : left).push_back(std::move(names[i]));
    }
    if (!forced && !taken.empty()) {
      own.unit.reasons.push_back(fmt::format("the folders {} hold {}, so they are partitions and not tables",
                                             NamesOf(taken),
                                             options_.combine_compatible_schemas ? "one format" : "the same columns"));
    }
    for (Candidate& named : taken) Absorb(own, std::move(named));
    names = std::move(left);
  }

  Offers OffersOf(const Candidate& candidate) {
    constexpr std::size_t kMaxOffers = 4;
    const Kinds kinds(candidate.unit.folders, tree_.column_sets(), options_.combine_compatible_schemas);
    Offers offers;
    for (const Kinds::Kind& kind : kinds.all() | std::views::take(kMaxOffers)) {
      // One odd file may lie in a folder of one; more than that must be a fair share.
      if (!offers.empty() && IsMost(kinds.all().front().files, kinds.all().front().files + kind.files)) break;
      if (options_.combine_compatible_schemas) {
        offers.push_back(tree_.column_sets().OfExactly({&kind.leader->format, 1}));
      } else if (ColumnSet payload = tree_.column_sets().OfPayload(*kind.leader); !payload.empty()) {
        offers.push_back(std::move(payload));
      } else {
        offers.push_back(tree_.column_sets().Of(*kind.leader));
        if (offers.back() != kind.columns) offers.push_back(kind.columns);
      }
    }
    return offers;
  }

  // Whether a name below an existing partitioned table holds more of its rows. Files without names get the doubt.
  // Someone's table there must be exactly like it, and one that a crawl made must have been taken in before.
  bool Fits(const Pin& pin, const Candidate& named, bool is_beside_values) {
    if (named.unit.named_after->is_copy) return false;
    if (const Pin* inner = named.unit.pin) {
      return inner->is_crawled ? std::ranges::contains(pin.shared_folders, named.unit.root->name)
                               : !inner->is_partitioned && inner->columns == pin.columns && !is_beside_values;
    }
    const ColumnSet columns = tree_.column_sets().Of(pin.columns);
    return std::ranges::any_of(OffersOf(named), [&](const ColumnSet& offer) {
      // A person has said that the folders are values of a key, so it takes more to leave one out.
      if (!pin.is_crawled && !is_beside_values && CountShared(offer, columns) > 0) return true;
      return offer.empty() || IsMost(CountShared(offer, columns), std::max(offer.size(), columns.size() / 2));
    });
  }

  static void Absorb(Candidate& own, Candidate named) {
    own.unit.folders.append_range(named.unit.folders);
    own.unit.passed_over.merge(named.unit.passed_over);
    if (named.unit.pin != nullptr && named.unit.pin->is_crawled)
      own.unit.shared_folders.emplace_back(named.unit.root->name);
    own.has_named_keys = own.has_named_keys || named.has_named_keys;
  }

  void Keep(Candidate candidate) {
    Unit& unit = candidate.unit;
    if (unit.folders.empty()) return;
    // The names that lead to a table below values are the same on every path, and so no keys of it.
    for (const Node* node : candidate.namesakes) {
      for (; node != unit.root; node = node->parent) {
        if (!node->is_value) unit.passed_over.insert(node);
      }
    }
    if (unit.reasons.empty()) unit.reasons.emplace_back("it is the crawl's target, and holds the files itself");
    std::ranges::sort(unit.folders, {}, &Node::url);
    std::ranges::sort(unit.shared_folders);
    units_.push_back(std::move(unit));
  }

  void KeepOnlyOwn(const Node& node) {
    const std::size_t kept = units_.size();
    Candidate own = Resolve({&node}, &node, false);
    units_.resize(kept);
    Keep(std::move(own));
  }

  void KeepTableFormat(const Node& node) { units_.push_back(TableFormatUnit(node)); }

  [[nodiscard]] const Pin* PinOf(const Node& node) const {
    const auto pin = pins_.find(node.url);
    return pin == pins_.end() ? nullptr : &pin->second;
  }

  const Tree& tree_;
  const GroupingOptions& options_;
  const Pins& pins_;
  std::vector<Unit> units_;
};

}  // namespace

Unit TableFormatUnit(const Node& node) {
  const std::string& format = node.summary->root_tables().front().classification.format;
  return {.root = &node,
          .named_after = &node,
          .reasons = {fmt::format("it is the root of a table in the {} format, which claims all below it", format)}};
}

Grouping GroupAutomatically(const Tree& tree, const GroupingOptions& options, const Pins& pins) {
  return AutoRules(tree, options, pins).Group();
}

}  // namespace limno::crawl
