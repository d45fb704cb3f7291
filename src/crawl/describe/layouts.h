#pragma once

#include <map>
#include <span>
#include <vector>

#include "crawl/describe/finding_list.h"
#include "crawl/group/tree.h"

namespace limno::crawl {

// Works out how to read a folder. A folder has one storage descriptor, so its files' classifications merge into one,
// its layout, which has its storage filled in. Folders with the same kinds of file share it.
class Layouts {
 public:
  // `with_misfits` gives the layout the columns of files that it cannot read, as Glue does.
  explicit Layouts(bool with_misfits) : with_misfits_(with_misfits) {}

  // The files that the layout misreads become findings, and those that it takes no columns from are marked. It stays
  // valid as long as this object.
  const classify::Classification& Of(std::span<Part> parts, FindingList& findings);

 private:
  struct Merged {
    classify::Classification layout;
    std::vector<std::pair<std::size_t, Note>> misreadings;  // By index among the files.
    std::vector<std::size_t> left_out;
  };

  [[nodiscard]] Merged Merge(std::span<const classify::Classification* const> files, std::size_t leader) const;

  bool with_misfits_;
  std::map<std::pair<std::vector<const classify::Classification*>, std::size_t>, Merged> known_;
};

// One schema that reads several kinds of Avro file; nothing if there are not several.
std::optional<std::string> CommonAvroSchema(std::span<const classify::Classification* const> files);

bool UsesOpenCsv(const classify::Classification& layout);

// Declares the column as string, keeping what its data is.
void DeclareAsString(schema::Field& column);

}  // namespace limno::crawl
