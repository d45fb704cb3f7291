#include "classify/ion/ion_lexer.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace limno::classify {
namespace {

constexpr std::string_view kLongQuote = "'''";

bool IsWordPart(char c) { return IsLetter(c) || IsDigit(c) || c == '_' || c == '$' || c == '.'; }
bool IsNumberPart(char c) { return IsWordPart(c) || c == '+' || c == '-' || c == ':'; }

}  // namespace

IonToken IonLexer::Advance() {
  SkipSpace();
  from_token_ = rest_;
  return std::exchange(token_, Scan());
}

void IonLexer::SkipSpace() {
  while (!rest_.empty()) {
    std::size_t size = IsSpace(rest_.front()) ? 1 : 0;
    if (rest_.starts_with("//") || rest_.starts_with("/*")) {
      const std::string_view closer = rest_[1] == '/' ? "\n" : "*/";
      const std::size_t end = rest_.find(closer, 2);
      if (end != std::string_view::npos) size = end + closer.size();
      if (end == std::string_view::npos && is_whole_ && closer == "\n") size = rest_.size();
    }
    if (size == 0) return;
    rest_.remove_prefix(size);
  }
}

IonToken IonLexer::Scan() {
  const bool may_go_on = !is_whole_ && rest_.size() < kLongQuote.size();
  if (rest_.empty() || may_go_on || rest_.starts_with("//") || rest_.starts_with("/*")) return {};
  if (rest_.starts_with(kLongQuote)) return ScanQuoted(kLongQuote, IonToken::kLongString);
  if (rest_.starts_with('\'')) return ScanQuoted("'", IonToken::kQuotedSymbol);
  if (rest_.starts_with('"')) return ScanQuoted("\"", IonToken::kString);
  if (rest_.starts_with("{{")) return ScanLob();
  if (IsWordPart(rest_.front()) || rest_.starts_with('-') || rest_.starts_with('+')) return ScanWord();
  const std::string_view text = rest_.substr(0, rest_.starts_with("::") ? 2 : 1);
  rest_.remove_prefix(text.size());
  return {IonToken::kPunctuation, text};
}

IonToken IonLexer::ScanQuoted(std::string_view quote, IonToken::Kind kind) {
  for (std::size_t at = quote.size(); at < rest_.size(); at += rest_[at] == '\\' ? 2 : 1) {
    if (rest_[at] != quote.front() || !rest_.substr(at).starts_with(quote)) continue;
    const std::string_view text = rest_.substr(quote.size(), at - quote.size());
    rest_.remove_prefix(at + quote.size());
    return {kind, text};
  }
  return {};
}

// Base64, or strings that may themselves hold braces.
IonToken IonLexer::ScanLob() {
  rest_.remove_prefix(2);
  const std::string_view from_start = rest_;
  while (!rest_.starts_with("}}")) {
    if (rest_.empty()) return {};
    if (rest_.starts_with('"') || rest_.starts_with(kLongQuote)) {
      if (ScanQuoted(rest_.starts_with('"') ? "\"" : kLongQuote, IonToken::kLob).kind == IonToken::kEnd) return {};
    } else {
      rest_.remove_prefix(1);
    }
  }
  const std::string_view inside = from_start.substr(0, from_start.size() - rest_.size());
  rest_.remove_prefix(2);
  return {IonToken::kLob, inside};
}

IonToken IonLexer::ScanWord() {
  const bool is_number = !IsWordPart(rest_.front()) || IsDigit(rest_.front());
  const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, is_number ? IsNumberPart : IsWordPart));
  if (word.size() == rest_.size() && !is_whole_) return {};
  rest_.remove_prefix(word.size());
  return {IonToken::kWord, word};
}

}  // namespace limno::classify
