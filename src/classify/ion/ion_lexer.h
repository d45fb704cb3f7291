#pragma once

#include <cstdint>
#include <string_view>

namespace limno::classify {

struct IonToken {
  // kEnd: the text ends before or inside the token.
  enum Kind : std::uint8_t { kEnd, kPunctuation, kWord, kQuotedSymbol, kString, kLongString, kLob };

  Kind kind = kEnd;
  std::string_view text;  // Without quotes.

  [[nodiscard]] bool Is(std::string_view punctuation) const { return kind == kPunctuation && text == punctuation; }
};

// Splits Ion text into tokens, passing over blanks and comments.
class IonLexer {
 public:
  // Unless the text is the rest of the file, a word at its end may go on, and is not a token.
  IonLexer(std::string_view text, bool is_whole) : rest_(text), is_whole_(is_whole) { Advance(); }

  [[nodiscard]] const IonToken& token() const { return token_; }
  // From the present token on. Empty at a clean end.
  [[nodiscard]] std::string_view from_token() const { return from_token_; }

  IonToken Advance();  // Returns the token that it leaves.

 private:
  void SkipSpace();
  IonToken Scan();
  IonToken ScanQuoted(std::string_view quote, IonToken::Kind kind);
  IonToken ScanLob();
  IonToken ScanWord();

  std::string_view rest_;
  std::string_view from_token_;
  bool is_whole_;
  IonToken token_;
};

}  // namespace limno::classify
