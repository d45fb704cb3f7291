#include "classify/ion/ion_literals.h"

#include <algorithm>
#include <limits>

#include "base/digest.h"
#include "base/text.h"
#include "classify/ion/ion_time.h"
#include "classify/values/decimals.h"
#include "classify/values/utf8.h"

namespace limno::classify::ion {
namespace {

using namespace std::string_view_literals;

std::optional<std::uint64_t> ParseInBase(std::string_view digits, int base) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
  return error == std::errc{} && end == digits.end() ? std::optional(number) : std::nullopt;
}

// Takes \xHH, \uHHHH or \UHHHHHHHH, if the text starts with one.
std::optional<char32_t> TakeCodePoint(std::string_view& text) {
  const std::size_t digits = text.starts_with("\\x")   ? 2
                             : text.starts_with("\\u") ? 4
                             : text.starts_with("\\U") ? 8
                                                       : 0;
  if (digits == 0 || text.size() < 2 + digits) return std::nullopt;
  const std::optional<std::uint64_t> code = ParseInBase(text.substr(2, digits), 16);
  if (!code) return std::nullopt;
  text.remove_prefix(2 + digits);
  return static_cast<char32_t>(*code);
}

// The text starts with a backslash.
void TakeEscape(std::string_view& text, bool is_bytes, std::string& out) {
  constexpr std::string_view kLetters = "0abtnvfr\"'?/\\";
  constexpr std::string_view kMeanings = "\0\a\b\t\n\v\f\r\"'?/\\"sv;
  if (const std::optional<char32_t> code = TakeCodePoint(text)) {
    if (is_bytes) return out.push_back(static_cast<char>(*code));
    const std::optional<char32_t> low = IsHighSurrogate(*code) ? TakeCodePoint(text) : std::nullopt;
    return AppendUtf8(out, low ? JoinSurrogates(*code, *low) : *code);
  }
  const std::string_view escape = text.substr(0, text.starts_with("\\\r\n") ? 3 : 2);
  text.remove_prefix(escape.size());
  if (const std::size_t known = kLetters.find(escape.back()); known != std::string_view::npos) {
    out += kMeanings[known];
  } else if (!escape.ends_with('\n')) {
    out += escape;
  }
}

void AppendResolved(std::string& out, std::string_view text, bool is_bytes) {
  while (!text.empty()) {
    const std::string_view plain = text.substr(0, text.find('\\'));
    out += plain;
    text.remove_prefix(plain.size());
    if (!text.empty()) TakeEscape(text, is_bytes, out);
  }
}

// Between the braces stand strings, or Base64.
std::optional<Scalar> LobOf(std::string_view inside, std::string& bytes) {
  inside = Trim(inside);
  bytes.clear();
  if (inside.starts_with('"') || inside.starts_with('\'')) {
    IonLexer lexer(inside, /*is_whole=*/true);
    while (lexer.token().kind == IonToken::kString || lexer.token().kind == IonToken::kLongString) {
      AppendResolved(bytes, lexer.Advance().text, /*is_bytes=*/true);
    }
  } else if (!inside.empty()) {
    std::string letters(inside);
    std::erase_if(letters, IsSpace);
    std::optional<std::string> decoded = FromBase64(letters);
    if (!decoded) return std::nullopt;
    bytes = *std::move(decoded);
  }
  return Scalar{.kind = Scalar::kBinary, .text = bytes};
}

// 1.50, 8. or 15d-1, without its sign.
std::optional<Scalar> DecimalOf(bool is_negative, std::string_view text, std::string& spelled) {
  const std::string_view digits = text.substr(0, text.find_first_of("dD"));
  std::string_view exponent_text = digits.size() == text.size() ? "0" : text.substr(digits.size() + 1);
  if (exponent_text.starts_with('+')) exponent_text.remove_prefix(1);
  const std::optional<std::int32_t> exponent = ParseNumber<std::int32_t>(exponent_text);
  const std::string_view whole = digits.substr(0, digits.find('.'));
  const std::string_view fraction = digits.substr(std::min(whole.size() + 1, digits.size()));
  if (!exponent || !AllDigits(whole) || !std::ranges::all_of(fraction, IsDigit)) return std::nullopt;
  spelled = SpellDecimal(is_negative, std::string(whole).append(fraction), *exponent - std::ssize(fraction));
  return Scalar{.kind = Scalar::kDecimal, .text = spelled};
}

// 0x1F or 0b101, as decimal digits.
std::optional<std::string> InBaseTen(std::string_view text) {
  const std::string prefix = ToLower(text.substr(0, 2));
  if (prefix != "0x" && prefix != "0b") return std::nullopt;
  const std::optional<std::uint64_t> number = ParseInBase(text.substr(2), prefix == "0x" ? 16 : 2);
  return number ? std::optional(std::to_string(*number)) : std::nullopt;
}

std::optional<Scalar> NumberOf(std::string_view text, IonDialect dialect, std::string& spelled) {
  if (const auto number = ParseNumber(text)) return Scalar{.kind = Scalar::kInteger, .integer = *number};
  if (const auto timestamp = ParseTimestamp(text)) return timestamp;
  if (text.contains('_')) return NumberOf(ReplaceAll(text, "_", ""), dialect, spelled);
  const bool is_negative = text.starts_with('-');
  const std::string_view magnitude = text.substr(is_negative || text == "+inf" ? 1 : 0);
  if (const auto digits = InBaseTen(magnitude)) return NumberOf((is_negative ? "-" : "") + *digits, dialect, spelled);
  const bool is_float = magnitude == "inf" || magnitude.find_first_of("eE") != std::string_view::npos ||
                        (dialect == IonDialect::kPython && magnitude.contains('.'));
  if (!is_float) return DecimalOf(is_negative, magnitude, spelled);
  const std::optional<double> real = ParseNumber<double>(magnitude);
  if (!real) return std::nullopt;
  return Scalar{.kind = Scalar::kDouble, .real = is_negative ? -*real : *real};
}

Scalar WordOf(std::string_view word, IonDialect dialect) {
  const bool is_python = dialect == IonDialect::kPython;
  if (word == "true" || (is_python && word == "True")) return {.kind = Scalar::kBoolean, .integer = 1};
  if (word == "false" || (is_python && word == "False")) return {.kind = Scalar::kBoolean};
  if (word == "null" || word.starts_with("null.") || (is_python && word == "None")) return {};
  if (word == "nan") return {.kind = Scalar::kDouble, .real = std::numeric_limits<double>::quiet_NaN()};
  if (is_python && word == "inf") return {.kind = Scalar::kDouble, .real = std::numeric_limits<double>::infinity()};
  return {.kind = Scalar::kText, .text = word};
}

}  // namespace

bool IsSymbol(const IonToken& token) {
  if (token.kind != IonToken::kWord) return token.kind == IonToken::kQuotedSymbol;
  return IsLetter(token.text.front()) || token.text.front() == '_' || token.text.front() == '$';
}

void AppendUnescaped(std::string& out, std::string_view text) { AppendResolved(out, text, /*is_bytes=*/false); }

std::optional<Scalar> ScalarOf(const IonToken& token, IonDialect dialect, std::string& spelled) {
  if (token.kind == IonToken::kLob) return LobOf(token.text, spelled);
  if (token.kind == IonToken::kWord) {
    return IsSymbol(token) ? WordOf(token.text, dialect) : NumberOf(token.text, dialect, spelled);
  }
  if (!token.text.contains('\\')) return Scalar{.kind = Scalar::kText, .text = token.text};
  spelled.clear();
  AppendUnescaped(spelled, token.text);
  return Scalar{.kind = Scalar::kText, .text = spelled};
}

}  // namespace limno::classify::ion
