#pragma once

#include <span>

#include "api/server/browser.h"

namespace limno {

// The console's files, which are built into the program.
std::span<const Asset> ConsoleAssets();

}  // namespace limno
