#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "classify/classification.h"

namespace limno::crawl {

// People's edits stay, field by field. Each merge takes what was last inferred (`base`; null if no crawl has written
// the entity), what the catalog says now, and what is inferred now. A field that differs from the base was edited
// and is kept; the others follow the data.

Json MergeValue(const Json& base, const Json& current, const Json& inferred);

struct MergeRules {
  classify::Binding binding = classify::Binding::kByName;
  bool only_additions = false;  // MergeNewColumns: nothing is dropped or retyped, and the formats stay.
};

// For a table or a partition. Partition keys and the location are left as they are.
Json MergeDefinition(const Json& base, Json current, const Json& inferred, const MergeRules& rules);

// For each of the current columns or keys, the index of the inferred one that it stands for.
using Sources = std::vector<std::optional<std::size_t>>;
Sources SourcesOf(const Json& base, const Json& current, const Json& inferred, classify::Binding binding);

// Keys match by name. Where `is_same_level(was, is)` says so, a key that the folders now name otherwise goes by place.
using SameLevel = std::function<bool(const std::string& was, const std::string& is)>;
Sources KeySourcesOf(const Json& base, const Json& current, const Json& inferred, const SameLevel& is_same_level);

}  // namespace limno::crawl
