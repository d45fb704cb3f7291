#pragma once

#include "classify/arrow/module/guarded_source.h"

namespace limno::classify {

// Holds an ORC footer to the limits of size, nesting and columns. liborc has none: it recurses through whatever the
// file declares, so that a small file can overflow its stack or fill the memory. Call it inside GuardedSource::Run.
Result<> CheckOrcLimits(GuardedSource& source);

}  // namespace limno::classify
