#include "cli/command.h"

namespace limno {

Command ImportCommand() {
  Command command{.name = "import",
                  .summary = "Fill the catalog from a dump or a Hive metastore",
                  .example = "limno import dump backup.jsonl"};
  // One line a source.
  return command;
}

}  // namespace limno
