#include "cli/command.h"

namespace limno::cli {

Command ImportCommand() {
  Command command{.name = "import",
                  .summary = "Fill the catalog from a dump or a Hive metastore",
                  .example = "limno import dump backup.jsonl"};
  command.subcommands.push_back(ImportHiveCommand());
  command.subcommands.push_back(ImportDumpCommand());
  return command;
}

}  // namespace limno::cli
