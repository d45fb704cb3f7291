#include "classify/csv/text_source.h"

#include <iconv.h>

#include <algorithm>
#include <array>

namespace limno::classify::csv {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view start;  // '?' is any ASCII character, and makes this text instead of a byte order mark.
  const char* encoding;
  std::size_t unit_size;

  [[nodiscard]] bool Matches(std::string_view head) const {
    return std::ranges::equal(start, head.substr(0, start.size()), [](char wanted, char c) {
      return wanted == '?' ? c == '\t' || c == '\n' || c == '\r' || (c >= ' ' && c <= '~') : c == wanted;
    });
  }
};

constexpr auto kSignatures = std::to_array<Signature>({
    {"\xEF\xBB\xBF", "", 1},
    {"\xFF\xFE\0\0"sv, "UTF-32LE", 4},
    {"\0\0\xFE\xFF"sv, "UTF-32BE", 4},
    {"\xFF\xFE", "UTF-16LE", 2},
    {"\xFE\xFF", "UTF-16BE", 2},
    {"?\0?\0?\0?\0"sv, "UTF-16LE", 2},
    {"\0?\0?\0?\0?"sv, "UTF-16BE", 2},
});

// UTF-16 spells some characters with two units, which must be converted together.
bool EndsInsidePair(std::string_view bytes, std::string_view encoding) {
  const char high_byte = bytes[bytes.size() - (encoding == "UTF-16LE" ? 1 : 2)];
  return encoding.starts_with("UTF-16") && (high_byte & 0xFC) == 0xD8;
}

}  // namespace

std::string ToUtf8(std::string_view bytes, const char* encoding) {
  const std::size_t unit_size = encoding == std::string_view(kLegacyEncoding) ? 1 : 2;
  std::string text(3 * bytes.size(), '\0');
  char* in = const_cast<char*>(bytes.data());  // iconv only reads it.
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  const iconv_t converter = iconv_open("UTF-8", encoding);
  while (iconv(converter, &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1) && in_left >= unit_size) {
    in += unit_size;
    in_left -= unit_size;
    *out++ = '?';
    --out_left;
  }
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return text;
}

Result<TextSource> TextSource::Open(objects::Content& content) {
  content.Rewind();
  TextSource source(content);
  const std::string_view head = TRY(content.Peek(8));
  const auto* found = std::ranges::find_if(kSignatures, [&](const Signature& it) { return it.Matches(head); });
  if (found == kSignatures.end()) return source;
  source.encoding_ = found->encoding;
  source.unit_size_ = found->unit_size;
  source.taken_ = found->start.contains('?') ? 0 : found->start.size();
  content.Consume(source.taken_);
  return source;
}

Result<Text> TextSource::Peek(std::size_t count) {
  if (unit_size_ == 1) {
    const std::string_view bytes = TRY(content_->Peek(count));
    return Text{bytes, bytes.size() < count};
  }
  if (converted_.size() < count && !converted_all_) {
    const std::size_t wanted = (count - converted_.size() + 2) * unit_size_;
    std::string_view bytes = TRY(content_->Peek(wanted));
    converted_all_ = bytes.size() < wanted;
    if (!converted_all_ && EndsInsidePair(bytes, encoding_)) bytes.remove_suffix(2);
    converted_ += ToUtf8(bytes, encoding_);
    content_->Consume(bytes.size());
    taken_ += bytes.size();
  }
  return Text{std::string_view(converted_).substr(0, count), converted_all_ && converted_.size() < count};
}

void TextSource::Consume(std::size_t count) {
  consumed_ += count;
  if (unit_size_ > 1) {
    converted_.erase(0, count);
  } else {
    content_->Consume(count);
    taken_ += count;
  }
}

Result<std::string_view> TextSource::Tail(std::size_t count) {
  const std::string_view bytes = TRY(content_->Tail(count * unit_size_));
  if (unit_size_ == 1) return bytes;
  converted_ = ToUtf8(bytes, encoding_);
  return converted_;
}

std::uint64_t TextSource::EstimatedBytesLeft() const {
  return (std::max(content_->EstimatedSize(), taken_) - taken_) / unit_size_ + converted_.size();
}

}  // namespace limno::classify::csv
