#pragma once

#include <map>
#include <set>
#include <string>

#include "crawl/convert/dataset.h"

namespace limno::crawl {

// A type that was tried for a column or a part of one, and that some value did not fit: "order.price double".
using NarrowType = std::string;
NarrowType NarrowTypeOf(const rows::Column& column);

// Gives a dataset columns that take every value of its files, lined up by name. A type is as narrow as the files'
// classifications allow, unless it is among `too_narrow`. No column gets one of the `reserved` names. A pure function.
void PlanRow(Dataset& dataset, const std::set<NarrowType>& too_narrow, std::span<const std::string> reserved = {});

// Gives a column, or those of its parts that differ, the type that a person chose.
void Impose(const schema::Type& type, rows::OnMisfit on_misfit, rows::Column& column);

// Makes the type of a nested column that of its children, after they were changed.
void Retype(rows::Column& column);

// The columns to write one file's rows to: those that it has, in its order, or else all of the dataset's.
enum class Breadth : std::uint8_t { kOwnColumns, kAllColumns };
rows::Column RowOfFile(const Dataset& dataset, const FileColumns& contents, Breadth breadth);

}  // namespace limno::crawl
