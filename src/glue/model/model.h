#pragma once

#include <string_view>

#include "base/json.h"

namespace limno::glue {

enum class Conformance : std::uint8_t {
  kCheck,
  kCoerce,  // Also turns text into numbers and booleans and back, as the shape wants: templates do not tell them apart.
};

// Gives a request the input shape of its operation, or fails as Glue does. Null and unknown members are dropped.
// Raw JSON is trusted. The shapes are data: glue.json is made from AWS's service model, others.json by hand.
Result<> Conform(std::string_view operation, Json& request, Conformance conformance = Conformance::kCheck);

}  // namespace limno::glue
