#pragma once

#include <functional>

#include "catalog/types.h"
#include "classify/classification.h"

// Which column of one list stands for which of another, where people may have renamed, moved or dropped some.
// `base` is what was last inferred, and empty if nothing was.
namespace limno::crawl {

// For each column of a list, the index of its counterpart.
using Sources = std::vector<std::optional<std::size_t>>;

// From the current columns to the base's.
Sources SourcesInBase(const catalog::Columns& base, const catalog::Columns& current, classify::Binding binding);
// From the base's to the inferred.
Sources SuccessorsOf(const catalog::Columns& base, const catalog::Columns& inferred, classify::Binding binding);
// From the current to the inferred.
Sources SourcesOf(const catalog::Columns& base, const catalog::Columns& current, const catalog::Columns& inferred,
                  classify::Binding binding);

// The same for keys, which match by name. Where `is_same_level(was, is)` says so, a key that the folders now name
// otherwise goes by place. `base` is null if nothing was inferred.
using SameLevel = std::function<bool(const std::string& was, const std::string& is)>;
Sources KeySourcesOf(const catalog::Columns* base, const catalog::Columns& current, const catalog::Columns& inferred,
                     const SameLevel& is_same_level);

}  // namespace limno::crawl
