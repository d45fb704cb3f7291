#pragma once

#include <span>

#include "api/server/browser.h"

namespace limno::console {

// The console's files, which are built into the program.
std::span<const api::Asset> ConsoleAssets();

}  // namespace limno::console
