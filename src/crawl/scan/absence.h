#pragma once

#include "crawl/scan/scan.h"

namespace limno::crawl {

enum class Absence : std::uint8_t {
  kGone,
  kExcluded,  // Whatever is there was left out on purpose.
  kUnknown,   // Something at, below or above the location went unread, or is still being written.
};

// What it means that a survey found no table or partition at a location, which ends in a slash even if it is a file's.
Absence AbsenceAt(const Survey& survey, const std::string& location);

// Whether nothing at all was listed there.
bool IsBare(const Survey& survey, const std::string& location);

}  // namespace limno::crawl
