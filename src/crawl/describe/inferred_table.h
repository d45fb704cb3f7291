#pragma once

#include <string>
#include <vector>

#include "crawl/describe/finding_list.h"
#include "crawl/group/tree.h"

namespace limno::crawl {

struct InferredPartition {
  std::vector<std::string> values;
  std::string location;
  const classify::Classification* layout = nullptr;  // How its files are read.
  Totals totals;
  const FolderSummary* folder = nullptr;
  std::vector<Part> parts;  // The files that it was inferred from.
};

// A table as the data alone suggests it, before names are settled and people's edits are merged in.
struct InferredTable {
  std::string name;  // As the folder or file spells it.
  std::string name_suffix;
  std::string source_name;  // Where tables share a location: the names that lead from there to its files.
  std::string location;
  std::string_view named_after;  // The folder whose ancestors tell it from others of its name.
  std::vector<std::string> reasons;
  std::vector<std::string> shared_folders;  // As in Unit.

  schema::Schema columns;  // With names that engines accept.
  schema::Schema keys;
  std::vector<std::string> placed_keys;  // Of bare folders: only their place identifies them.

  classify::Binding binding = classify::Binding::kByName;  // By position if any partition is.
  Parameters name_mappings;                                // For the JSON SerDe.
  const classify::Classification* layout = nullptr;        // Of most files.
  // The definition is the layout's own: a table format's, or a database's.
  bool is_registered = false;
  bool is_at_files = false;

  // An unpartitioned table has one, without values; a registered one may have none.
  std::vector<InferredPartition> partitions;
  Totals totals;
  FindingList findings;
};

}  // namespace limno::crawl
