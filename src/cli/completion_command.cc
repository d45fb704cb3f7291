#include <memory>

#include "base/text.h"
#include "cli/command.h"
#include "cli/terminal.h"

namespace limno::cli {
namespace {

// One branch of a shell `case` for each command, and for each option that has a fixed set of values.
std::string Branches(const Command& command, const std::string& path) {
  std::string branches;
  std::vector<std::string> words;
  for (const Command& inner : command.subcommands) {
    branches += Branches(inner, path + ' ' + inner.name);
    words.push_back(inner.name);
  }
  std::vector<std::string> options = {"--help"};
  for (const Option& option : command.options) {
    if (option.name.starts_with('-')) options.push_back(option.name);
    if (!option.choices.empty())
      branches += fmt::format("    '{} '*'{} ') words='{}' ;;\n", path, option.name.starts_with('-') ? option.name : "",
                              Join(option.choices, " "));
  }
  return branches + fmt::format("    '{} '*) words='{}' options='{}' ;;\n", path, Join(words, " "), Join(options, " "));
}

std::string BashScript(const Command& program) {
  return fmt::format(R"(_limno() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words= options=
  case "limno ${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}  esac
  [[ $current == -* ]] && words=$options
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _limno limno
)",
                     Branches(program, program.name));
}

std::string FishScript(const Command& command, const std::string& condition) {
  const auto quoted = [](std::string_view text) { return '\'' + ReplaceAll(text, "'", "\\'") + '\''; };
  std::string script;
  for (const Command& inner : command.subcommands) {
    script += fmt::format("complete -c limno -f -n '{}' -a {} -d {}\n", condition, inner.name, quoted(inner.summary));
    script += FishScript(inner, "__fish_seen_subcommand_from " + inner.name);
  }
  for (const Option& option : command.options) {
    if (!option.name.starts_with("--")) continue;
    const std::string value = !option.choices.empty() ? " -x -a " + quoted(Join(option.choices, " "))
                              : std::holds_alternative<bool*>(option.value) ? ""
                                                                            : " -r";
    script += fmt::format("complete -c limno -n '{}' -l {}{} -d {}\n", condition, option.name.substr(2), value,
                          quoted(option.help));
  }
  return script;
}

}  // namespace

Command CompletionCommand(const Command& program) {
  const auto shell = std::make_shared<std::string>();
  return {.name = "completion",
          .summary = "Print a script that completes limno's commands and options in a shell",
          .example = "source <(limno completion bash)",
          .options = {{.name = "SHELL",
                       .value = shell.get(),
                       .help = "The shell",
                       .choices = {"bash", "zsh", "fish"},
                       .is_required = true}},
          .run = [&program, shell] {
            if (*shell == "zsh") PrintRaw("autoload -U +X bashcompinit && bashcompinit\n");
            PrintRaw(*shell == "fish" ? FishScript(program, "__fish_use_subcommand") : BashScript(program));
            return Exit::kDone;
          }};
}

}  // namespace limno::cli
