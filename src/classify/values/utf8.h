#pragma once

#include <string>

// For formats that write a character as its number.
namespace limno::classify {

constexpr char32_t kReplacementCharacter = 0xFFFD;

constexpr bool IsHighSurrogate(char32_t code) { return code >= 0xD800 && code < 0xDC00; }
constexpr bool IsLowSurrogate(char32_t code) { return code >= 0xDC00 && code < 0xE000; }

constexpr char32_t JoinSurrogates(char32_t high, char32_t low) {
  return IsLowSurrogate(low) ? 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00) : kReplacementCharacter;
}

// A number that is no character becomes the replacement character.
inline void AppendUtf8(std::string& out, char32_t code) {
  constexpr unsigned char kLeadBits[] = {0x00, 0xC0, 0xE0, 0xF0};
  if (IsHighSurrogate(code) || IsLowSurrogate(code) || code > 0x10FFFF) code = kReplacementCharacter;
  const int following = int{code >= 0x80} + int{code >= 0x800} + int{code >= 0x10000};
  out += static_cast<char>(kLeadBits[following] | code >> (6 * following));
  for (int left = following - 1; left >= 0; --left) out += static_cast<char>(0x80 | (code >> (6 * left) & 0x3F));
}

}  // namespace limno::classify
