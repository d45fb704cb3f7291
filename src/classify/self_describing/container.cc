#include "classify/self_describing/container.h"

#include <algorithm>

#include "base/text.h"

namespace limno::classify {

bool HasControlBytes(std::string_view head) {
  constexpr unsigned char kHiveDelimiter = 1;
  return std::ranges::any_of(head.substr(0, kHeadBytes), [](char c) {
    const auto byte = static_cast<unsigned char>(c);
    return byte < ' ' && byte != kHiveDelimiter && !IsSpace(c);
  });
}

Result<> RequireUnwrapped(const objects::Content& content, std::string_view format) {
  if (content.compression() == objects::Compression::kNone) return {};
  return Fail(ErrorKind::kUnsupported, "this {} file is compressed as a whole with {}, which no engine reads", format,
              objects::CompressionName(content.compression()))
      .Fix("unpack it; the format compresses its own contents");
}

Failure Damaged(std::string_view format, std::string_view what) {
  return Fail(ErrorKind::kCorruptObject, "this {} file is damaged: {}", format, what)
      .Fix("crawl again if it was still being written; otherwise write it again or remove it");
}

Failure MetadataTooLarge(std::string_view what) {
  return Fail(ErrorKind::kLimitExceeded, "its {} is larger than {}", what, HumanBytes(kMaxMetadataBytes))
      .Fix("write it again as several smaller files, or exclude it");
}

Sample SampleOf(std::shared_ptr<const Classification> classification, std::uint64_t records,
                const objects::Content& content) {
  return {.classification = std::move(classification),
          .records = records,
          .record_size = records == 0 ? 0 : std::max<std::uint64_t>(1, content.stored_size() / records)};
}

}  // namespace limno::classify
