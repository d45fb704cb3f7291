#pragma once

#include <memory>

#include "classify/classifier.h"

namespace limno::classify {

// Reads the header of a container file, and estimates the records from the blocks that follow it. A full scan
// counts them.
std::unique_ptr<Classifier> MakeAvroClassifier();

}  // namespace limno::classify
