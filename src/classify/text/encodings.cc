#include "classify/text/encodings.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/text.h"

namespace limno::classify {
namespace {

constexpr std::string_view kReplacement = "\uFFFD";

// Null if iconv does not know the encoding.
iconv_t OpenConverter(const std::string& encoding) {
  const iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  return reinterpret_cast<std::intptr_t>(converter) == -1 ? nullptr : converter;
}

bool IsKnown(const std::string& encoding) {
  // iconv takes an empty name for the locale's encoding, and what follows a slash for options.
  const auto is_name_part = [](char c) { return IsLetter(c) || IsDigit(c) || std::string_view("-_.:").contains(c); };
  if (encoding.empty() || !std::ranges::all_of(encoding, is_name_part)) return false;
  const iconv_t converter = OpenConverter(encoding);
  if (converter != nullptr) iconv_close(converter);
  return converter != nullptr;
}

bool IsAscii(char c) { return (c & 0x80) == 0; }
bool IsLowerCase(char c) { return c >= 'a' && c <= 'z'; }

// Whether Windows-1252 has a byte that is seldom found between these two.
bool IsOutOfPlace(char before, char byte, char after) {
  constexpr std::string_view kUnassigned = "\x81\x8D\x8F\x90\x9D";
  // Š Œ Ž š ž Ÿ, where Mac Roman has ä å é ö û ü; and † ‡ ˆ ‰ ‹ ˜ ›, where it has more vowels.
  constexpr std::string_view kRareInWords = "\x8A\x8C\x8E\x9A\x9E\x9F\x87\x88\x89\x8B\x98\x9B";
  // ¡ £ ¥ § ± ³ ¶ ¹ ¼ ¾ ¿ and the en dash, which are letters elsewhere in Europe.
  constexpr std::string_view kSigns = "\xA1\xA3\xA5\xA7\xB1\xB3\xB6\xB9\xBC\xBE\xBF\x96";
  const bool is_capital = byte >= '\xC0' && byte <= '\xDE' && byte != '\xD7';
  if (kUnassigned.contains(byte)) return true;
  if (kRareInWords.contains(byte)) return IsLetter(before) || IsLetter(after);
  if (kSigns.contains(byte)) return IsLetter(before) && IsLowerCase(after);
  return is_capital && IsLowerCase(before);
}

}  // namespace

Result<std::string> ParseEncoding(std::string_view name) {
  const std::string upper = ToUpper(Trim(name));
  std::string compact = upper;
  std::erase_if(compact, [](char c) { return c == '-' || c == '_' || c == ' '; });
  // Files that go by this name are Windows' kind, in which a backslash is no yen sign.
  if (compact == "SHIFTJIS" || compact == "SJIS") return "CP932";
  for (const std::string& spelling : {upper, ReplaceAll(upper, "_", "-"), compact}) {
    if (IsKnown(spelling)) return spelling;
  }
  return Fail(ErrorKind::kInvalidInput, "'{}' is not a known encoding", Printable(name))
      .Fix("use a name that `iconv -l` lists, such as WINDOWS-1250, MACROMAN, SHIFT_JIS or GB18030");
}

Decoder::Decoder(void* converter, std::size_t unit_size)
    : converter_(converter, [](void* it) { iconv_close(static_cast<iconv_t>(it)); }), unit_size_(unit_size) {}

Result<Decoder> Decoder::Open(std::string_view encoding) {
  const std::string name = TRY(ParseEncoding(encoding));
  const std::size_t unit_size = name.starts_with("UTF-32") ? 4 : name.starts_with("UTF-16") ? 2 : 1;
  return Decoder(OpenConverter(name), unit_size);
}

std::size_t Decoder::Decode(std::string_view bytes, std::string& text) {
  char* in = const_cast<char*>(bytes.data());  // iconv only reads it.
  std::size_t in_left = bytes.size();
  std::array<char, 4096> buffer;
  while (in_left > 0) {
    char* out = buffer.data();
    std::size_t out_left = buffer.size();
    const std::size_t result = iconv(static_cast<iconv_t>(converter_.get()), &in, &in_left, &out, &out_left);
    const int error = result == static_cast<std::size_t>(-1) ? errno : 0;
    text.append(buffer.data(), out);
    if (error == EINVAL) break;
    if (error != EILSEQ) continue;
    const std::size_t skipped = std::min(unit_size_, in_left);
    in += skipped;
    in_left -= skipped;
    text += kReplacement;
  }
  return bytes.size() - in_left;
}

std::string AsUtf8(std::string_view bytes) {
  if (IsValidUtf8(bytes)) return std::string(bytes);
  thread_local Decoder legacy = Decoder::Open(kLegacyEncoding).value();
  std::string text;
  legacy.Decode(bytes, text);
  return text;
}

bool IsOddAsLegacy(std::string_view bytes) {
  constexpr std::size_t kRunOfOtherScript = 3;
  constexpr char kUnbrokenSpace = '\xA0';
  std::size_t run = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    run = IsAscii(bytes[at]) || bytes[at] == kUnbrokenSpace ? 0 : run + 1;
    if (run == 0) continue;
    const char before = at > 0 ? bytes[at - 1] : ' ';
    const char after = at + 1 < bytes.size() ? bytes[at + 1] : ' ';
    if (run == kRunOfOtherScript || IsOutOfPlace(before, bytes[at], after)) return true;
  }
  return false;
}

Note EncodingInDoubt() {
  return {.code = "encoding_guessed",
          .severity = Severity::kWarning,
          .cause =
              "the text is not UTF-8 and was taken for Windows-1252, but it looks like another encoding, such as "
              "Mac Roman or Shift-JIS",
          .effect = "characters outside ASCII are probably garbled",
          .remedy = "name the encoding with --encoding, as in --encoding SHIFT_JIS"};
}

}  // namespace limno::classify
