#pragma once

#include "cli/command.h"

namespace limno {

Command ImportHiveCommand();

}  // namespace limno
