#pragma once

#include <string>
#include <unordered_map>

#include "catalog/partition_rows.h"

namespace limno::crawl {

// Where all partitions that have some columns are to get the same other ones, one rule changes them, and none of them
// needs to be written.
class ColumnsRule {
 public:
  // Says what one partition has, and what it is to have. Each list of `present` must outlive the rule.
  void Want(const catalog::Columns& present, const catalog::Columns& wanted);

  // What the rule makes of a partition's columns.
  [[nodiscard]] catalog::Columns After(const catalog::Columns& present) const;
  // Empty if it changes nothing.
  [[nodiscard]] catalog::ColumnsChange AsChange() const;

 private:
  struct Wish {
    catalog::Columns present;
    catalog::Columns wanted;
    bool is_disputed = false;
  };

  std::unordered_map<std::string, Wish> by_text_;
  std::unordered_map<const void*, Wish*> by_address_;
};

}  // namespace limno::crawl
