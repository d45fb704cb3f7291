#pragma once

#include <map>
#include <string>
#include <vector>

#include "crawl/convert/dataset.h"
#include "crawl/describe/finding_list.h"

namespace limno::repair {

// A dataset, and where its copy goes.
struct Output {
  crawl::Dataset dataset;
  std::string folder;                   // Within the output; empty if it is the output.
  std::vector<std::string> partitions;  // The folder of each within that, such as "year=2024/".
  std::vector<std::string> changes;     // What becomes of its files, for people.
};

// It points into the tree that it was made from.
struct Plan {
  std::vector<Output> outputs;
  crawl::FindingList left_out;    // Files that may hold rows, and are not copied.
  std::uint64_t passed_over = 0;  // Side files, hidden files and excluded ones.
};

using LoosePartition = std::map<std::string, std::string>;  // The values of keys, for files beside partition folders.
using AskedTypes = std::map<std::string, schema::Type>;     // By a column's path, in lower case.

// Decides which files make up a dataset, and in which folder each one's copy goes. A pure function.
Result<Plan> PlanFolders(const crawl::Tree& tree, const crawl::GroupingOptions& options, const LoosePartition& loose);

// Gives the columns of a dataset the types that were asked for them. Returns the entries of `asked` that it used.
std::vector<std::string> ImposeAskedTypes(const AskedTypes& asked, crawl::Dataset& dataset);

// Glue's rules make one table of sibling folders if one of them has most of the files, but never of folders that
// differ in depth. Where they would join the datasets, this moves one down.
void KeepApart(Plan& plan, const std::string& output);

}  // namespace limno::repair
