#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/finding.h"
#include "base/result.h"

namespace limno::classify {

// What text is taken to be when it is not Unicode, and nobody says what it is.
constexpr const char* kLegacyEncoding = "WINDOWS-1252";

// In Reading::settings: the encoding that the whole file is to be decoded from.
constexpr std::string_view kEncodingSetting = "encoding";

// The name by which iconv knows the encoding that a user means. Fails with kInvalidInput.
Result<std::string> ParseEncoding(std::string_view name);

// Turns a stream of bytes into UTF-8. What the encoding does not know becomes U+FFFD.
class Decoder {
 public:
  // Fails as ParseEncoding does.
  static Result<Decoder> Open(std::string_view encoding);

  // Appends to `text`, and returns how many bytes it took: all but those of a last character that is cut off.
  std::size_t Decode(std::string_view bytes, std::string& text);

 private:
  Decoder(void* converter, std::size_t unit_size);

  std::shared_ptr<void> converter_;
  std::size_t unit_size_;
};

// The text itself if it is UTF-8, and otherwise what it says in the legacy encoding.
std::string AsUtf8(std::string_view bytes);

// Whether text that is not UTF-8 would be odd in the legacy encoding, as Mac Roman, Cyrillic and Shift-JIS are.
bool IsOddAsLegacy(std::string_view bytes);
// The warning for such text.
Note EncodingInDoubt();

}  // namespace limno::classify
