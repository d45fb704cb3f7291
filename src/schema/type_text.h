#pragma once

#include <string_view>

#include "base/result.h"
#include "schema/type.h"

namespace limno::schema {

std::string_view KindName(TypeKind kind);

// Reads a Hive type string as people write it: in any case, with blanks, backticks and synonyms such as `integer`.
Result<Type> ParseType(std::string_view text);

}  // namespace limno::schema
