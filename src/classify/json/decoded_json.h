#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "classify/classifier.h"

namespace limno::classify {

// Whether the text may be JSON in UTF-16, as PowerShell writes it.
bool OpensWideJson(std::string_view opening);

// What `json` makes of the file once it is UTF-8, with a note that engines will not convert it.
// `encoding` is for a file without a byte order mark.
Result<std::optional<Sample>> ClassifyDecodedJson(const Classifier& json, objects::Content& content,
                                                  const SampleLimits& limits, const std::string& encoding);

}  // namespace limno::classify
