#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "crawl/describe/finding_list.h"
#include "crawl/group/group.h"
#include "rows/column.h"
#include "rows/source.h"
#include "rows/spelling.h"

namespace limno::repair {

using rows::Column;
using rows::Spelling;

// What a file's columns hold. Files that are alike share one.
struct FileColumns {
  schema::Schema columns;           // With the types of the data, rather than those that a SerDe needs.
  std::vector<Spelling> spellings;  // One for each column of delimited text; otherwise none.
};

struct SourceFile {
  const crawl::FolderSummary* folder = nullptr;
  crawl::FileEntry entry;
  const classify::Classification* classification = nullptr;  // With its header settled.
  std::shared_ptr<FileColumns> contents;
  std::string partition;  // The folder of its copy within the dataset's, such as "year=2024/".

  [[nodiscard]] std::string url() const { return folder->url() + entry.object.name; }
  [[nodiscard]] rows::Source source() const {
    return {folder->url(), entry.object, classification, entry.details, contents->columns};
  }
};

// Files that become one table.
struct Dataset {
  std::string name;
  std::string folder;  // Within the output; empty if it is the output.
  std::vector<std::string> keys;
  std::vector<SourceFile> files;
  Column row;                        // A struct.
  std::vector<std::string> changes;  // What becomes of its values and files, for people.
};

// It points into the tree that it was made from.
struct Plan {
  std::vector<Dataset> datasets;
  crawl::FindingList left_out;    // Files that may hold rows, and are not copied.
  std::uint64_t passed_over = 0;  // Side files, hidden files and excluded ones.
};

using LoosePartition = std::map<std::string, std::string>;  // The values of keys, for files beside partition folders.
using AskedTypes = std::map<std::string, schema::Type>;     // By a column's path, in lower case.

// Decides which files make up a dataset, and in which folder each one's copy goes. A pure function.
Result<Plan> PlanFolders(const crawl::Tree& tree, const crawl::GroupingOptions& options, const LoosePartition& loose);

// Gives each dataset its columns, and the columns of its files their names among them. A pure function.
Result<> PlanColumns(Plan& plan, const AskedTypes& asked);

// Glue's rules make one table of sibling folders if one of them has most of the files, but never of folders that
// differ in depth. Where they would join the datasets, this moves one down.
void KeepApart(Plan& plan, const std::string& output);

Note NotCopied(std::string_view cause, std::string_view remedy);

}  // namespace limno::repair
