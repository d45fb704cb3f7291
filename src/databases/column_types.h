#pragma once

#include <string_view>

#include "databases/address.h"
#include "schema/type.h"

namespace limno {

// The Hive type that holds the values of a column, from the engine's own spelling, such as "int(10) unsigned".
Type HiveTypeOf(Engine engine, std::string_view native);

}  // namespace limno
