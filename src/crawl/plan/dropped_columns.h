#pragma once

#include "catalog/types.h"
#include "classify/classification.h"

// A column that was inferred and is not in the table was dropped by someone. Once no file has it, the last inference
// no longer shows that, so it is remembered by its path: a column's name, and after dots those of nested fields.
namespace limno::crawl {

// Those of `dropped`, and those that `current` lacks of `base`, which are neither in `current` nor in `inferred`.
std::vector<std::string> StillDropped(const std::vector<std::string>& dropped, const catalog::Columns& base,
                                      const catalog::Columns& current, const catalog::Columns& inferred);

// Takes out again those that a merge has brought back.
catalog::Columns WithoutDropped(const catalog::Columns& merged, const std::vector<std::string>& dropped,
                                const catalog::Columns& current, classify::Binding binding);

}  // namespace limno::crawl
