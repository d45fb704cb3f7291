#include "console/assets.h"

namespace limno {

std::span<const Asset> ConsoleAssets() { return {}; }

}  // namespace limno
