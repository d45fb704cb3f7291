#include "rows/column.h"

#include "base/text.h"

namespace limno::rows {

void Column::IndexChildren() {
  child_named.clear();
  for (const bool is_exact : {true, false}) {
    for (std::size_t i = 0; i < children.size(); ++i) {
      const std::string& spelling = children[i].source_name;
      if (!children[i].constant) child_named.emplace(is_exact ? spelling : ToLower(spelling), i);
    }
  }
}

std::optional<std::size_t> Column::Find(std::string_view source_spelling) const {
  auto found = child_named.find(source_spelling);
  if (found == child_named.end()) found = child_named.find(ToLower(source_spelling));
  return found == child_named.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace limno::rows
