#pragma once

#include <cstdint>
#include <string_view>

#include "classify/records/sample_window.h"
#include "classify/records/shape.h"

namespace limno::classify {

constexpr std::string_view kIonBinaryMarker{"\xE0\x01\x00\xEA", 4};
constexpr std::string_view kIonTextMarker = "$ion_1_0";

struct IonSurvey {
  std::uint64_t records = 0;
  std::uint64_t structs = 0;
  bool damaged = false;  // At the window's position.
};

// Both add the sample's top-level values to `records`.
Result<IonSurvey> ReadIonBinary(SampleWindow& window, Shape& records);
Result<IonSurvey> ReadIonText(SampleWindow& window, Shape& records);

// Whether the text starts with the marker, or with a struct whose first field is named by a symbol.
bool OpensIonText(std::string_view text);

}  // namespace limno::classify
