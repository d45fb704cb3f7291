#include "catalog/filter_tokens.h"

#include <algorithm>
#include <optional>

#include "base/text.h"

namespace limno::catalog {
namespace {

using enum FilterToken::Kind;

constexpr std::string_view kWordEnds = " \t\r\n()<>=!,'\"`";

bool MayFollowString(std::string_view rest) {
  const std::string next = ToLower(rest.substr(0, 5));
  return rest.empty() || next.starts_with(')') || next.starts_with(", '") || next == " and " ||
         next.starts_with(" or ");
}

// Consumes a quoted text, quotes included.
std::optional<std::string> TakeQuoted(std::string_view& rest, Quoting quoting) {
  const char quote = rest.front();
  std::string text;
  for (std::size_t i = 1; i < rest.size(); ++i) {
    const bool escapes = (rest[i] == quote || rest[i] == '\\') && rest.substr(i + 1).starts_with(quote);
    if (quoting == Quoting::kEscaped && escapes) {
      ++i;
    } else if (rest[i] == quote && (quoting == Quoting::kEscaped || MayFollowString(rest.substr(i + 1)))) {
      rest.remove_prefix(i + 1);
      return text;
    }
    text += rest[i];
  }
  return std::nullopt;
}

}  // namespace

Result<std::vector<FilterToken>> TokenizeFilter(std::string_view expression, Quoting quoting) {
  std::vector<FilterToken> tokens;
  for (std::string_view rest = Trim(expression); !rest.empty(); rest = Trim(rest)) {
    const char first = rest.front();
    if (first == '\'' || first == '"' || first == '`') {
      auto text = TakeQuoted(rest, quoting);
      if (!text) return Fail(ErrorKind::kInvalidInput, "Unsupported expression: a quote is never closed");
      tokens.push_back({first == '\'' ? kSingleQuoted : first == '"' ? kDoubleQuoted : kBackquoted, *std::move(text)});
      continue;
    }
    const bool is_symbol = kWordEnds.contains(first);
    const std::string_view pair = rest.substr(0, 2);
    const std::size_t length = !is_symbol ? std::min(rest.find_first_of(kWordEnds), rest.size())
                               : pair == "<=" || pair == ">=" || pair == "<>" || pair == "!=" || pair == "==" ? 2
                                                                                                              : 1;
    tokens.push_back({is_symbol ? kSymbol : kWord, std::string(rest.substr(0, length))});
    rest.remove_prefix(length);
  }
  tokens.emplace_back();
  return tokens;
}

}  // namespace limno::catalog
