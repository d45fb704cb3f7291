#pragma once

#include <deque>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "crawl/group/column_sets.h"
#include "crawl/scan/scan.h"

namespace limno::crawl {

// The data files of one folder that are alike.
struct Part {
  const FolderSummary* folder = nullptr;
  const FileGroup* group = nullptr;
  const classify::Classification* file = nullptr;  // The verdict's, with any doubt about its header settled.
  std::string_view header_reason;                  // Why the first row is, or is not, taken as a header.
  bool gives_columns = true;                       // False if its folder is read in a way that does not fit it.

  [[nodiscard]] std::uint64_t files() const { return group->totals.files; }
};

// A folder with data in or below it.
struct Node {
  std::string_view url;
  std::string_view name;
  Node* parent = nullptr;
  int level = 0;  // A bucket, or a folder in the file system's root, is level 1.
  bool is_value = false;
  bool is_copy = false;  // Its name says that it repeats rows, so it never joins its siblings.
  const FolderSummary* summary = nullptr;
  std::vector<Part> parts;
  std::vector<Node*> children;  // In order of URL.

  [[nodiscard]] bool is_table_format() const { return summary != nullptr && !summary->root_tables().empty(); }
};

std::uint64_t FilesIn(std::span<const Node* const> folders);

// Unpacks a folder's data files, in order of name.
void VisitDataFiles(const Node& folder, const std::function<void(const Part&, const FileEntry&)>& visit);

// A survey's data as grouping sees it. The survey must outlive it.
class Tree {
 public:
  // Glue never unwraps the records of a JSON document.
  explicit Tree(const Survey& survey, bool unwraps_documents = true);
  Tree(const Tree&) = delete;

  [[nodiscard]] const Survey& survey() const { return survey_; }
  [[nodiscard]] const Node& root() const { return nodes_.front(); }
  [[nodiscard]] const Node* Find(std::string_view url) const;
  [[nodiscard]] ColumnSets& column_sets() const { return column_sets_; }

 private:
  Node& NodeFor(std::string_view url);

  const Survey& survey_;
  std::deque<Node> nodes_;
  std::unordered_map<std::string_view, Node*> by_url_;
  std::deque<classify::Classification> settled_;
  mutable ColumnSets column_sets_;
};

}  // namespace limno::crawl
