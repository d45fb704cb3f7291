#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace limno::rows {

// One block of an Avro file. The codecs are those of the specification: null, deflate, snappy, zstandard, bzip2 and xz.
Result<std::string> UnpackAvroBlock(std::string_view codec, std::string_view packed);

}  // namespace limno::rows
