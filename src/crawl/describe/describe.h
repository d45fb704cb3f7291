#pragma once

#include <memory>
#include <vector>

#include "crawl/describe/inferred_table.h"
#include "crawl/describe/layouts.h"
#include "crawl/group/group.h"

namespace limno::crawl {

// The tables of one survey. It points into the survey, which must outlive it.
struct Description {
  std::unique_ptr<Tree> tree;
  std::unique_ptr<Layouts> layouts;
  std::vector<Unit> units;            // Their pins are those that Describe was given.
  std::vector<InferredTable> tables;  // In order of location.
  std::vector<FolderSplit> splits;
  FindingList findings;  // About files that are in no table.
};

// Groups and describes. A pure function: the same survey, options and pins give the same tables and findings.
Description Describe(const Survey& survey, const GroupingOptions& options, const Pins& pins);

// A table whose definition was read rather than inferred. `definition` must outlive it.
InferredTable RegisteredTable(std::string name, std::string location, const classify::Classification& definition);

}  // namespace limno::crawl
