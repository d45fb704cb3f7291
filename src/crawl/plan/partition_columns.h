#pragma once

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "catalog/types.h"
#include "classify/classification.h"

namespace limno::crawl {

// A partition has its table's columns, but its own scalar types where its files fix them.
class PartitionColumns {
 public:
  using OwnTypes = std::vector<std::pair<std::size_t, std::string>>;  // By index among the table's columns.

  explicit PartitionColumns(catalog::Columns table_columns);

  // Takes time for the layout's columns only, however many the table has.
  [[nodiscard]] OwnTypes OwnTypesOf(const classify::Classification& layout) const;
  [[nodiscard]] catalog::Columns With(const OwnTypes& own_types) const;

 private:
  catalog::Columns columns_;
  std::unordered_map<std::string_view, std::size_t> by_name_;
};

}  // namespace limno::crawl
