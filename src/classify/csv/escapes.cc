#include "classify/csv/escapes.h"

namespace limno::classify::csv {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kDumpedLetters = "ntrbfv0Z\\";
constexpr std::string_view kDumpedValues = "\n\t\r\b\f\v\0\x1A\\"sv;

// Whether the syntax has an escape, and needs it before this character. Before others it is text, as in C:\dir.
bool NeedsEscape(char c, const Syntax& syntax) {
  if (syntax.escape == '\0') return false;
  return c == syntax.escape || c == syntax.quote || "\"'\n\r"sv.contains(c) || syntax.delimiter.starts_with(c);
}

// Where quotes are doubled, a quoted value is as it was written.
bool MayHoldEscapes(const Cell& cell, const Syntax& syntax) { return !cell.quoted || syntax.escape != '\0'; }

}  // namespace

Backslashes BackslashesIn(const Cell& cell, const Syntax& syntax) {
  Backslashes found = Backslashes::kNone;
  if (!MayHoldEscapes(cell, syntax)) return found;
  const std::string_view text = cell.text;
  for (std::size_t at = 0; (at = text.find('\\', at)) != std::string_view::npos; at += 2) {
    const char escaped = at + 1 < text.size() ? text[at + 1] : ' ';
    if (NeedsEscape(escaped, syntax)) continue;
    if (!kDumpedLetters.contains(escaped)) return Backslashes::kOther;
    found = Backslashes::kDumped;
  }
  return found;
}

std::string Unescape(const Cell& cell, const Syntax& syntax, bool is_dump) {
  const bool reads_letters = is_dump && MayHoldEscapes(cell, syntax);
  const std::string_view text = cell.text;
  std::string value;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (at + 1 == text.size()) return value + c;
    const char next = text[at + 1];
    const bool is_doubled_quote = cell.quoted && c == syntax.quote && next == c;
    if (is_doubled_quote || (c == syntax.escape && NeedsEscape(next, syntax))) {
      value += text[++at];
    } else if (reads_letters && c == '\\' && kDumpedLetters.contains(next)) {
      value += kDumpedValues[kDumpedLetters.find(text[++at])];
    } else {
      value += c;
    }
  }
  return value;
}

}  // namespace limno::classify::csv
