#pragma once

#include <memory>

#include "classify/classifier.h"

namespace limno::classify {

// Amazon Ion 1.0: binary, or text that is not plain JSON.
std::unique_ptr<Classifier> MakeIonClassifier();

}  // namespace limno::classify
