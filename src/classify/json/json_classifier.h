#pragma once

#include <memory>

#include "base/json.h"
#include "classify/classifier.h"

namespace limno::classify {

// JSON records in any layout: one a line, concatenated, pretty-printed or in a top-level array. Also CloudTrail logs.
std::unique_ptr<Classifier> MakeJsonClassifier();

// From the members of Glue's JsonClassifier: each match of `JsonPath` is a record.
Result<std::unique_ptr<Classifier>> MakeJsonClassifier(const Json& definition);

}  // namespace limno::classify
