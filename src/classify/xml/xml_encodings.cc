#include "classify/xml/xml_encodings.h"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>

namespace limno::classify {
namespace {

// In expat's map of first bytes.
constexpr int kInvalid = -1;
constexpr int kStartsPair = -2;

// The character that the bytes are, or else one of the two above.
int Decode(iconv_t converter, std::string bytes) {
  int character = kInvalid;
  char* in = bytes.data();
  auto* out = reinterpret_cast<char*>(&character);
  std::size_t in_left = bytes.size();
  std::size_t out_left = sizeof character;
  const bool has_failed = iconv(converter, &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1);
  const bool needs_more = has_failed && errno == EINVAL;
  iconv(converter, nullptr, nullptr, &out, &out_left);  // Some encodings wait to see whether an accent follows.
  return needs_more && bytes.size() == 1 ? kStartsPair : character;
}

}  // namespace

int DescribeEncoding(void* /*unused*/, const char* name, XML_Encoding* encoding) {
  std::ranges::iota(encoding->map, 0);
  const iconv_t converter = iconv_open("UTF-32LE", name);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return XML_STATUS_OK;
  for (int& character : std::span(encoding->map).subspan(0x80)) {
    const int decoded = Decode(converter, {static_cast<char>(character)});
    if (decoded != kInvalid) character = decoded;
  }
  encoding->data = converter;
  encoding->convert = [](void* data, const char* pair) { return Decode(static_cast<iconv_t>(data), {pair, 2}); };
  encoding->release = [](void* data) { iconv_close(static_cast<iconv_t>(data)); };
  return XML_STATUS_OK;
}

}  // namespace limno::classify
