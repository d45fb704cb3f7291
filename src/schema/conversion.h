#pragma once

#include "schema/type.h"

namespace limno::schema {

// What engines convert, as observed with Trino.

// Whether a partition that declares `stored` is read under a table that declares `declared`.
bool IsCoercible(const Type& stored, const Type& declared);

// Whether a SerDe that parses text as `declared` returns every value that was seen.
bool IsParsableAs(const Type& seen, const Type& declared);

// Whether a file of `stored` is read where its own partition or table declares `declared`. This is much less.
bool IsReadableAs(const Type& stored, const Type& declared);

// `declared`, with the scalar types of `stored` wherever that has the same field.
Type WithScalarsOf(const Type& declared, const Type& stored);

}  // namespace limno::schema
