#pragma once

#include <optional>
#include <string_view>

#include "classify/classifier.h"

namespace limno::classify {

// Whether the text may be JSON in UTF-16, as PowerShell writes it.
bool OpensWideJson(std::string_view opening);

// What `json` makes of the file's start once it is UTF-8, with a note that engines will not convert it.
Result<std::optional<Sample>> ClassifyWideJson(const Classifier& json, objects::Content& content,
                                               const SampleLimits& limits);

}  // namespace limno::classify
