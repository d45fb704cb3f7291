#include "crawl/plan/identifier.h"

#include <unicode/translit.h>

#include <memory>

#include "base/text.h"

namespace limno::crawl {
namespace {

std::string InLatinLetters(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  thread_local const std::unique_ptr<icu::Transliterator> latin(
      icu::Transliterator::createInstance("Any-Latin; Latin-ASCII", UTRANS_FORWARD, status));
  icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  if (latin) latin->transliterate(letters);
  return letters.toUTF8String<std::string>();
}

}  // namespace

std::string Identifier(std::string_view text, Rules rules) {
  const bool is_ascii = CountCodePoints(text) == text.size();
  std::string name;
  for (const char c : is_ascii || rules == Rules::kGlue ? std::string(text) : InLatinLetters(text)) {
    if ((static_cast<unsigned char>(c) & 0xC0) != 0x80) name += IsLetter(c) || IsDigit(c) ? ToLower(c) : '_';
  }
  return name;
}

}  // namespace limno::crawl
