#pragma once

#include <span>
#include <string>

#include "base/bytes.h"
#include "schema/type.h"

namespace limno::schema {

// A binary form that, unlike a Hive type string, loses nothing. Equal schemas give equal bytes.
class TypeCodec {
 public:
  static void Write(std::span<const Field> fields, std::string& out);
  // Damaged input leaves `in` not ok().
  static Schema Read(ByteReader& in, int depth = 0);

 private:
  static void WriteType(const Type& type, std::string& out);
  static Type ReadType(ByteReader& in, int depth);
};

}  // namespace limno::schema
