#pragma once

#include <unordered_map>

#include "crawl/group/group.h"

namespace limno::crawl {

// Sorts a unit's files into those that belong in one copy. A copy lines columns up by name, so it takes in more than
// one definition could read; and where a folder holds many datasets, like columns alone do not make two of them one.
class Families {
 public:
  Families(const Unit& unit, ColumnSets& sets, bool combine);

  // They are numbered from the one with most files.
  [[nodiscard]] std::size_t Of(const Part& part) const { return family_of_.at(part.file); }
  // That of the table which exists, or else the first.
  [[nodiscard]] std::size_t favoured() const { return favoured_; }

 private:
  std::unordered_map<const classify::Classification*, std::size_t> family_of_;
  std::size_t favoured_ = 0;
};

}  // namespace limno::crawl
