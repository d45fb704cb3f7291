#pragma once

#include <string>
#include <string_view>

#include "base/bytes.h"

namespace limno {

inline std::string AvroLong(std::size_t number) {
  std::string bytes;
  AppendVarint(bytes, 2 * number);
  return bytes;
}

inline std::string AvroString(std::string_view text) { return AvroLong(text.size()).append(text); }

// A container file whose blocks each claim ten records and hold `block`.
inline std::string AvroFile(std::string_view schema, int blocks = 1, std::string_view block = "0123456789") {
  const std::string sync(16, '#');
  std::string file = "Obj\x01" + AvroLong(1) + AvroString("avro.schema") + AvroString(schema) + AvroLong(0) + sync;
  for (int i = 0; i < blocks; ++i) file += AvroLong(10) + AvroString(block) + sync;
  return file;
}

}  // namespace limno
