#pragma once

#include <map>
#include <optional>

#include "schema/type.h"

namespace limno::rows {

// A column that rows are cast to, or a part of a nested one.
struct Column {
  std::string name;
  std::string source_name;
  std::string path;  // For people, such as order.items[].price
  schema::Type type;
  bool is_asked_for = false;  // A person chose the type, which makes 007 the number 7.
  std::vector<Column> children;
  std::map<std::string, std::size_t, std::less<>> child_named;  // By the source's spelling, and in lower case.

  void IndexChildren();
  [[nodiscard]] std::optional<std::size_t> Find(std::string_view source_spelling) const;
};

}  // namespace limno::rows
