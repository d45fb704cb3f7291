#include "classify/csv/text_source.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"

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

// Null if there is none.
Result<const Signature*> RewindToSignature(objects::Content& content) {
  content.Rewind();
  const std::string_view head = TRY(content.Peek(8));
  const auto* found = std::ranges::find_if(kSignatures, [&](const Signature& it) { return it.Matches(head); });
  return found == kSignatures.end() ? nullptr : found;
}

}  // namespace

Result<TextSource> TextSource::Open(objects::Content& content, std::string_view encoding) {
  TextSource source(content);
  source.encoding_ = encoding;
  if (const Signature* signature = TRY(RewindToSignature(content))) {
    source.encoding_ = signature->encoding;
    source.unit_size_ = signature->unit_size;
    source.taken_ = signature->start.contains('?') ? 0 : signature->start.size();
    content.Consume(source.taken_);
  }
  if (!source.encoding_.empty()) source.decoder_ = TRY(Decoder::Open(source.encoding_));
  return source;
}

Result<Text> TextSource::Peek(std::size_t count) {
  constexpr std::size_t kLeastStep = 4 << 10;
  if (!decoder_) {
    const std::string_view bytes = TRY(content_->Peek(count));
    return Text{bytes, bytes.size() < count};
  }
  while (converted().size() < count && !converted_all_) {
    converted_.erase(0, std::exchange(passed_, 0));
    const std::size_t wanted = std::max(count - converted_.size(), kLeastStep) * unit_size_;
    const std::string_view bytes = TRY(content_->Peek(wanted));
    const std::size_t taken = decoder_->Decode(bytes, converted_);
    converted_all_ = bytes.size() < wanted || taken == 0;
    content_->Consume(taken);
    taken_ += taken;
  }
  return Text{converted().substr(0, count), converted().size() < count};
}

void TextSource::Consume(std::size_t count) {
  consumed_ += count;
  if (decoder_) {
    passed_ += count;
  } else {
    content_->Consume(count);
    taken_ += count;
  }
}

Result<std::string_view> TextSource::Tail(std::size_t count) {
  const std::string_view bytes = TRY(content_->Tail(count * unit_size_));
  if (!decoder_) return bytes;
  converted_.clear();
  passed_ = 0;
  decoder_->Decode(bytes, converted_);
  return converted_;
}

std::uint64_t TextSource::EstimatedBytesLeft() const {
  return (std::max(content_->EstimatedSize(), taken_) - taken_) / unit_size_ + converted().size();
}

Result<std::string> NamedEncodingOf(objects::Content& content, const SampleLimits& limits) {
  constexpr std::size_t kStep = 256 << 10;
  constexpr std::size_t kLongestCharacter = 4;
  if (limits.encoding.empty() || TRY(RewindToSignature(content)) != nullptr) return "";
  const std::uint64_t enough = limits.full_scan ? MostUnpacked(content, limits) : limits.bytes;
  for (std::uint64_t checked = 0; checked < enough;) {
    const std::string_view bytes = TRY(content.Peek(kStep + kLongestCharacter));
    const bool is_last = bytes.size() < kStep + kLongestCharacter;
    const std::string_view whole = is_last ? bytes : Truncate(bytes, kStep);
    if (!IsValidUtf8(whole) || (whole.empty() && !is_last)) return ParseEncoding(limits.encoding);
    if (is_last) break;
    content.Consume(whole.size());
    checked += whole.size();
  }
  return "";
}

std::uint64_t MostUnpacked(const objects::Content& content, const SampleLimits& limits) {
  return std::max<std::uint64_t>(limits.record_bytes, content.stored_size() * kMaxUnpackedRatio);
}

}  // namespace limno::classify::csv
