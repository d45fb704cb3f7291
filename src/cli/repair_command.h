#pragma once

#include "cli/command.h"

namespace limno {

Command RepairCommand();

}  // namespace limno
