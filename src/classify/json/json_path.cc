#include "classify/json/json_path.h"

#include <optional>

#include "base/text.h"
#include "schema/type.h"

namespace limno::classify {
namespace {

std::optional<PathStep> TakeDotted(std::string_view& rest) {
  const std::string_view name = rest.substr(0, rest.find_first_of(".["));
  if (name.empty() || name.find_first_of("]()?") != std::string_view::npos) return std::nullopt;
  rest.remove_prefix(name.size());
  return name == "*" ? PathStep{.kind = PathStep::kEveryChild} : PathStep{.name = std::string(name)};
}

std::optional<PathStep> TakeBracketed(std::string_view& rest) {
  const bool quoted = rest.starts_with('\'') || rest.starts_with('"');
  const std::size_t end = rest.find(']', quoted ? rest.find(rest.front(), 1) : 0);
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view inside = Trim(rest.substr(0, end));
  rest.remove_prefix(end + 1);
  if (quoted) {
    if (inside.find(inside.front(), 1) != inside.size() - 1) return std::nullopt;
    return PathStep{.name = std::string(inside.substr(1, inside.size() - 2))};
  }
  if (inside == "*") return PathStep{.kind = PathStep::kEveryElement};
  return ParseNumber<std::uint64_t>(inside).transform(
      [](std::uint64_t index) { return PathStep{.kind = PathStep::kIndex, .index = index}; });
}

std::optional<PathStep> TakeStep(std::string_view& rest) {
  if (rest.starts_with(".[")) rest.remove_prefix(1);
  const char opener = rest.front();
  rest.remove_prefix(1);
  if (opener == '.') return TakeDotted(rest);
  return opener == '[' ? TakeBracketed(rest) : std::nullopt;
}

}  // namespace

Result<JsonPath> ParseJsonPath(std::string_view text) {
  constexpr std::string_view kRemedy = "write $ followed by .name, ['name'], [3], [*] or .*, as in $.items[*]";
  text = Trim(text);
  if (!text.starts_with('$')) return Fail(ErrorKind::kInvalidInput, "JsonPath must start with $").Fix(kRemedy);
  JsonPath path;
  for (std::string_view rest = text.substr(1); !rest.empty();) {
    const std::size_t position = text.size() - rest.size() + 1;
    std::optional<PathStep> step = TakeStep(rest);
    if (!step) {
      return Fail(ErrorKind::kInvalidInput, "JsonPath has an unsupported step at character {}", position).Fix(kRemedy);
    }
    path.push_back(*std::move(step));
    if (path.size() > schema::kMaxTypeDepth) {
      return Fail(ErrorKind::kInvalidInput, "JsonPath has more than {} steps", schema::kMaxTypeDepth);
    }
  }
  return path;
}

}  // namespace limno::classify
