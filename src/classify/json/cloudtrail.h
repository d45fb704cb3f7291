#pragma once

#include <optional>

#include "classify/classifier.h"

namespace limno::classify {

// A CloudTrail log, in the form that Athena reads. Nullopt for any other file that `opening` is the start of.
Result<std::optional<Sample>> ClassifyCloudTrail(std::string_view opening, objects::Content& content,
                                                 const SampleLimits& limits);

}  // namespace limno::classify
