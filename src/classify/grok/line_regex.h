#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "base/result.h"

namespace limno::classify {

// A regular expression that must match a whole line, as RegexSerDe's does. Threads share it.
class LineRegex {
 public:
  // The work of a user's expression is metered, since it may backtrack without end.
  enum Origin : std::uint8_t { kBuiltIn, kFromUser };

  // Fails with kInvalidInput.
  static Result<LineRegex> Compile(std::string_view regex, Origin origin);

  // Matches the lines of one file.
  class Matcher {
   public:
    explicit Matcher(const LineRegex& regex);
    ~Matcher();

    // Fails with kLimitExceeded once the work is out of proportion to the lines so far.
    Result<bool> Matches(std::string_view line);
    // Of the last line that matched; nothing if the group took no part.
    [[nodiscard]] std::optional<std::string_view> Group(std::size_t number) const;

   private:
    struct State;

    const LineRegex& regex_;
    std::unique_ptr<State> state_;
  };

 private:
  struct Programs;

  std::shared_ptr<const Programs> programs_;
};

}  // namespace limno::classify
