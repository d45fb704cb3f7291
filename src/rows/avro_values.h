#pragma once

#include "base/bytes.h"
#include "classify/avro/avro_tree.h"
#include "rows/built_rows.h"

namespace limno::rows {

// Decodes one value into `out`, which is a part of `row`. Its keys point into the type.
// Damage leaves `in` failed; an error is a limit.
Result<> DecodeAvro(const classify::AvroType& type, ByteReader& in, BuiltRow& row, Value& out);

}  // namespace limno::rows
