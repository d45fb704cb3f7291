#pragma once

#include <span>
#include <string>
#include <string_view>

namespace limno::classify {

// Something that a format's lines show at a glance, so that other files never meet its regular expression.
struct LogMark {
  static constexpr std::size_t kWords = 5;

  std::size_t word = 0;
  std::string_view picture;  // Of the text from that word on: 9 is any digit, and a any letter.
};

struct LogFormat {
  std::string_view name;
  LogMark mark;
  std::string_view fields;  // In Grok, with LogFieldPatterns().
  // Fields that later versions of the format added, apart by blanks. A line may end before any of them.
  std::string_view later_fields;
  bool is_loose = false;  // Rows of a table may match too, so a first line that does not is taken for its header.
};

// In the order in which they are tried.
std::span<const LogFormat> LogFormats();
std::string_view LogFieldPatterns();

// The pattern of a whole line, which tolerates fields that are not known yet.
std::string GrokOf(const LogFormat& format);

}  // namespace limno::classify
