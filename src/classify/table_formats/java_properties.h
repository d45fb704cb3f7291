#pragma once

#include <string_view>

#include "schema/type.h"

namespace limno::classify {

// Reads what Java's Properties.store writes: a key=value a line, with backslash escapes.
Parameters ParseJavaProperties(std::string_view text);

}  // namespace limno::classify
