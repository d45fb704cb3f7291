#pragma once

#include <arrow/array.h>

#include <functional>
#include <span>

#include "rows/value.h"
#include "schema/type.h"

namespace limno::rows {

// Reads the value at an index of one array. Its type was looked at once, when this was made.
using Getter = std::function<void(std::int64_t index, Value& out, RowTexts& texts)>;

// Gives objects whose keys are the names of `columns`. `nanos` is null, or the same rows with their INT96 timestamps in
// nanoseconds. All must outlive the result. Throws for a type that cannot be read.
Getter GetterOfRows(const arrow::StructArray& rows, const arrow::StructArray* nanos,
                    std::span<const schema::Field> columns);

}  // namespace limno::rows
