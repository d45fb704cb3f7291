#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/json.h"
#include "classify/text/value_type.h"

namespace limno::classify::csv {

// What a custom classifier fixes. The defaults leave everything to the file.
struct Options {
  std::optional<std::string> delimiter;
  std::optional<char> quote;
  std::optional<bool> has_header;
  std::vector<std::string> names;
  bool trim_values = false;
  bool allow_single_column = true;
  std::set<schema::TypeKind> types;  // What a column may be besides string; empty for any.
  std::string serde;

  // The column's type as these options have it.
  [[nodiscard]] schema::Field TypeColumn(const ValueType& values) const;
};

// From the members of Glue's CsvClassifier. Fails with kInvalidInput.
Result<Options> ParseOptions(const Json& definition);

}  // namespace limno::classify::csv
