#include "cli/command.h"

namespace limno::cli {

std::optional<std::pair<std::string, std::string>> SplitAssignment(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos) return std::nullopt;
  return std::pair(std::string(text.substr(0, equals)), std::string(text.substr(equals + 1)));
}

Failure InFile(const Error& error, std::string_view path) {
  if (!error.subject.starts_with("line ")) return Failure(error);
  return Failure(error).About(fmt::format("{}, {}", path, error.subject));
}

}  // namespace limno::cli
