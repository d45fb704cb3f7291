#pragma once

#include <string>
#include <vector>

#include "ddl/hive_table.h"

namespace limno::ddl {

// A column of a DuckDB view, which has the data's own type even where the table must declare text.
struct ViewColumn {
  schema::Field field;
  // Set if the values are to be read as people write them: 1.234,5 or 13/02/2024.
  std::optional<classify::Spelling> spelling;
};

// A column stays text if its files leave in doubt what the values mean.
std::vector<ViewColumn> ViewColumns(const HiveTable& table);

// The value that `text` spells, for a column with a spelling. One that has digits and cannot be read fails the query.
std::string FromSpelling(const std::string& text, const ViewColumn& column);

}  // namespace limno::ddl
