#pragma once

#include <memory>

#include "classify/classifier.h"

namespace limno::classify {

// Every built-in log format but CloudTrail, which is JSON. All are read by RegexSerDe.
std::unique_ptr<Classifier> MakeLogsClassifier();

}  // namespace limno::classify
