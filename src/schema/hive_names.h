#pragma once

#include <string>
#include <vector>

#include "schema/type.h"

namespace limno::schema {

struct HiveSchema {
  Schema columns;
  // The names that had to change beyond their case, each with the source's spelling.
  Parameters renamed;
  // Whether some names differed in case alone. A reader must then match case, so `renamed` holds every changed name.
  bool has_case_collisions = false;
};

// Gives columns names that engines accept: lower-cased and unique, and within a struct only of characters that a type
// string can hold. `strict` leaves out blanks, dots and dollars there too, which Hive takes and Athena does not.
HiveSchema ToHiveNames(const Schema& columns, bool strict);

}  // namespace limno::schema
