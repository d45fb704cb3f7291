#pragma once

#include <memory>

#include "classify/classifier.h"

namespace limno::classify {

// Declines other files from their first bytes, without loading limno-arrow.so. An intact file that is named *.orc
// costs one read, of its end.
std::unique_ptr<Classifier> MakeOrcClassifier();

}  // namespace limno::classify
