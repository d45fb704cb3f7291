#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "classify/classification.h"

// A JSON file that is one document around one list of records can be read as one row, or as a row a record. Its
// classification is of the whole document, with a mark that says how much the file alone speaks for unwrapping it.
namespace limno::classify {

enum class Wrapping : std::uint8_t {
  kUnlikely,  // The document looks like a record itself, as an order with its items does.
  kOpen,      // The list is too short to tell.
  kLikely,
  kSure,  // The document is too large to be a row.
};

struct Wrapper {
  std::vector<std::string> path;  // The names of the members that lead to the list.
  Wrapping wrapping = Wrapping::kOpen;
};

// False, and no mark, if the columns have no list of structs at the path.
bool MarkAsWrapper(Classification& file, const Wrapper& wrapper);
std::optional<Wrapper> WrapperOf(const Classification& file);
// Whether the list of a marked file has records.
bool WrapsRecords(const Classification& file);

// A marked file as a row a record: the records' columns, then the document's other members.
Classification Unwrapped(Classification file);
bool IsUnwrapped(const Classification& file);
// The column that an unwrapped file has for the member at this path. Empty if there is none.
std::string_view ColumnOfMember(const Classification& file, std::span<const std::string> path);

}  // namespace limno::classify
