#pragma once

#include <memory>

#include "classify/classifier.h"

namespace limno::classify {

// BSON documents back to back, as mongodump writes them.
std::unique_ptr<Classifier> MakeBsonClassifier();

}  // namespace limno::classify
