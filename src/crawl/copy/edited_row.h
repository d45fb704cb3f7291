#pragma once

#include "catalog/types.h"
#include "crawl/describe/inferred_table.h"
#include "crawl/plan/policy.h"

namespace limno::crawl {

// The columns that a table has, and those that were last inferred for it.
struct ColumnHistory {
  catalog::Columns base;
  catalog::Columns current;
  bool is_frozen = false;   // The crawl may not change them,
  bool only_grows = false;  // or only add to them.
};

// Declares the columns of a copied table, whose row has been planned. Then it gives the row the names and types that
// the table will have once people's edits are merged in, since engines read Parquet by name and hardly convert it.
void DeclareAndFollowEdits(InferredTable& table, const ColumnHistory& history);

}  // namespace limno::crawl
