#pragma once

#include <vector>

#include "classify/classification.h"
#include "classify/csv/text_source.h"
#include "rows/value.h"

namespace limno::rows {

// What a document has beside its list of records, as the values that each of its rows gets.
struct DocumentMembers {
  std::vector<Value> values;
  RowTexts texts;
};

// Reads an unwrapped file to its end, since members may follow the list. `file` must outlive the result.
Result<DocumentMembers> ReadMembers(classify::csv::TextSource& source, const classify::Classification& file);

}  // namespace limno::rows
