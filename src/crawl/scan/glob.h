#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace limno::crawl {

// Glue's exclusion patterns, matched in linear time against whole paths relative to a target.
class Exclusions {
 public:
  static Result<Exclusions> Compile(std::span<const std::string> globs);

  // The first pattern that matches, if any.
  [[nodiscard]] const std::string* MatchFile(std::string_view path) const;
  // The first pattern that leaves nothing of the folder, which then need not be listed. `path` has no trailing slash.
  [[nodiscard]] const std::string* MatchFolder(std::string_view path) const;

  [[nodiscard]] bool may_match_folders() const;

 private:
  struct Pattern;
  std::vector<std::shared_ptr<const Pattern>> patterns_;
};

// A pattern that matches this path alone.
std::string EscapeGlob(std::string_view path);

}  // namespace limno::crawl
