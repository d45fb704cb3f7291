#pragma once

#include <atomic>
#include <string>

#include "repair/plan.h"
#include "rows/rows.h"

namespace limno::repair {

struct Request {
  crawl::Target source;
  std::string output;  // The canonical URL of a folder.
  rows::Format format = rows::Format::kParquet;
  crawl::GroupingOptions grouping;
  AskedTypes types;
  LoosePartition loose_partition;
  std::string encoding;  // Of text that is not UTF-8.
  bool dry_run = false;  // Everything is read and cast, and nothing is written.
};

// Writes a clean copy of the source, and returns the report that docs/repair.md describes.
// The source is only read. The output must be new or empty, and outside the source.
Result<Json> Repair(objects::ObjectStore& objects, const classify::Classifier& classifier, const Request& request,
                    crawl::Progress& progress);

std::string_view FormatName(rows::Format format);

}  // namespace limno::repair
