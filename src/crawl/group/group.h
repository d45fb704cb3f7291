#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "crawl/group/tree.h"

namespace limno::crawl {

enum class Rules : std::uint8_t { kAuto, kGlue };

struct GroupingOptions {
  Rules rules = Rules::kAuto;
  bool combine_compatible_schemas = false;
  int table_level = 0;  // 0 leaves it to the rules.

  bool unwraps_documents = true;  // Only a copy has a row for each record of a JSON document that wraps a list.

  // Whether a table is rooted by what its folders are, wherever the target starts.
  [[nodiscard]] bool finds_roots_itself() const { return rules == Rules::kAuto && table_level == 0; }
};

// A table that exists, and so keeps its root.
struct Pin {
  bool is_partitioned = false;
  std::vector<std::string> columns;
  bool is_crawled = false;                  // A crawl made it, and not a person.
  std::vector<std::string> shared_folders;  // As in Unit.
};
using Pins = std::map<std::string, Pin, std::less<>>;  // By folder URL.

// The folders that belong in one table, before it is known whether engines can read them as one.
struct Unit {
  const Node* root = nullptr;
  const Node* named_after = nullptr;            // The root, or a name that recurs below values.
  std::vector<const Node*> folders;             // Those with data files, in order of URL.
  std::unordered_set<const Node*> passed_over;  // Folders between the root and the files that are no key.
  std::optional<std::pair<const Part*, FileEntry>> only_file;  // If the table is located at one file.
  const Pin* pin = nullptr;
  std::vector<std::string> shared_folders;  // The names below the root that are partitions and tables of their own too.
  std::vector<std::string> reasons;         // Why the table starts where it does, for people.
};

// Why Glue's rules did not make one table of a folder.
struct FolderSplit {
  std::string folder;
  std::string cause;
  bool is_about_schemas = false;      // Then CombineCompatibleSchemas mends it.
  std::vector<std::string> culprits;  // Files, and folders with their slash, without which it would not split.
};

struct Grouping {
  std::vector<Unit> units;
  std::vector<FolderSplit> splits;
};

// Under either rules, an Iceberg, Delta or Hudi root is one table.
Unit TableFormatUnit(const Node& node);

// Both are pure: the same tree gives the same units.
Grouping GroupAutomatically(const Tree& tree, const GroupingOptions& options, const Pins& pins);
Grouping GroupAsGlue(const Tree& tree, const GroupingOptions& options);

inline Grouping Group(const Tree& tree, const GroupingOptions& options, const Pins& pins) {
  return options.rules == Rules::kGlue ? GroupAsGlue(tree, options) : GroupAutomatically(tree, options, pins);
}

}  // namespace limno::crawl
