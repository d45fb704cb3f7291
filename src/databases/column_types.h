#pragma once

#include <string_view>

#include "databases/address.h"
#include "schema/type.h"

namespace limno::databases {

// The Hive type that holds the values of a column, from the engine's own spelling, such as "int(10) unsigned".
schema::Type HiveTypeOf(Engine engine, std::string_view native);

}  // namespace limno::databases
