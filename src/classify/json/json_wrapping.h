#pragma once

#include <optional>

#include "classify/json/json_outline.h"
#include "classify/wrappers.h"

namespace limno::classify {

// How much a document's names and layout say that it is only there to hold its list. Nullopt if it never is.
std::optional<Wrapping> JudgeWrapping(const JsonOutline& document);

}  // namespace limno::classify
