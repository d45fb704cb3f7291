#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "schema/type.h"

namespace limno::classify {

// Moves the named columns out of `columns`, since Hive lists a partition key only once. Names match in any case;
// one that matches none gives nullopt.
std::vector<std::optional<schema::Field>> TakeColumns(schema::Schema& columns, std::span<const std::string> names);

}  // namespace limno::classify
