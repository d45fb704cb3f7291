#pragma once

#include <memory>

#include "base/json.h"
#include "classify/classifier.h"

namespace limno::classify {

// From the members of Glue's GrokClassifier: Classification, GrokPattern and CustomPatterns.
// As in Glue, the pattern may match anywhere in a line.
Result<std::unique_ptr<Classifier>> MakeGrokClassifier(const Json& definition);

}  // namespace limno::classify
