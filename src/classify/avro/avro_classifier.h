#pragma once

#include <memory>
#include <string_view>

#include "classify/classifier.h"

namespace limno::classify {

constexpr std::string_view kAvroMagic = "Obj\x01";

// Reads the header of a container file, and estimates the records from the blocks that follow it.
std::unique_ptr<Classifier> MakeAvroClassifier();

}  // namespace limno::classify
