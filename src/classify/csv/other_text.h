#pragma once

#include <string_view>

#include "classify/csv/sniffer.h"

namespace limno::classify::csv {

constexpr std::size_t kBinaryProbeSize = 1024;

// Whether the start of a file has more control characters than text does.
bool IsBinary(std::string_view head);

// Whether it is prose, markup, source code or settings, although some syntax splits it.
bool IsOtherText(const Reading& reading);

}  // namespace limno::classify::csv
