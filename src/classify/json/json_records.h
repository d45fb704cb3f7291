#pragma once

#include <cstdint>
#include <string_view>

#include "classify/records/shape.h"

namespace limno::classify {

// Types whole JSON values. An object's members are columns; any other value is the column `record`.
class JsonRecords {
 public:
  enum Outcome : std::uint8_t { kAdded, kAddedDespiteEncoding, kMalformed, kPastLimit };

  // With `names_only`, every column is a string and what it holds is not looked at.
  explicit JsonRecords(bool names_only = false) : names_only_(names_only) {}

  // The text has no blanks around it, and is padded as Content's views are.
  Outcome Add(std::string_view text);

  Shape& shape() { return shape_; }

 private:
  Shape shape_;
  bool names_only_;
};

}  // namespace limno::classify
