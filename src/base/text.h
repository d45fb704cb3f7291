#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace limno {

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool IsHexDigit(char c) { return IsDigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); }
constexpr bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr char ToLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }

// Case is folded for ASCII letters only, whatever the locale.
std::string ToLower(std::string_view text);
std::string ToUpper(std::string_view text);
bool EqualsIgnoringCase(std::string_view a, std::string_view b);

// False for the empty string.
bool AllDigits(std::string_view text);
bool IsValidUtf8(std::string_view text);
std::size_t CountCodePoints(std::string_view text);

std::string_view Trim(std::string_view text);
std::vector<std::string_view> Split(std::string_view text, char separator);
std::string Join(std::span<const std::string> parts, std::string_view separator);
std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to);

// At most `max_bytes` of the text, cut between characters.
std::string_view Truncate(std::string_view text, std::size_t max_bytes);

// Spells out control characters, so that users' text cannot steer a terminal or forge a log line.
std::string Printable(std::string_view text);

// Escapes all but RFC 3986's unreserved characters and those in `keep`.
std::string PercentEncode(std::string_view text, std::string_view keep = "");
// A '%' without two hex digits stays as it is.
std::string PercentDecode(std::string_view text);

// "1 file", "2,048 files"
std::string Counted(std::uint64_t count, std::string_view noun);
std::string WithThousands(std::uint64_t number);
// "512 B", "1.5 MB"
std::string HumanBytes(std::uint64_t bytes);

// The number, if it is the whole text and fits.
template <class Number = std::int64_t>
std::optional<Number> ParseNumber(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

// The variable's value; empty if it is not set.
std::string Environment(const char* name);

}  // namespace limno
