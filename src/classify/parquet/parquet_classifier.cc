#include "classify/parquet/parquet_classifier.h"

#include <algorithm>

#include "base/bytes.h"
#include "classify/parquet/footer.h"
#include "classify/parquet/null_columns.h"
#include "classify/parquet/parquet_schema.h"
#include "classify/self_describing/container.h"
#include "classify/self_describing/schema_cache.h"

namespace limno::classify {
namespace {

constexpr std::string_view kMagic = "PAR1";
constexpr std::string_view kEncryptedMagic = "PARE";
constexpr std::size_t kTrailerSize = 8;  // The footer's length, then the magic.

class ParquetClassifier final : public Classifier {
 public:
  Result<std::optional<Sample>> Classify(objects::Content& content, const SampleLimits& limits) const override {
    const std::string_view tail = TRY(content.Tail(std::max(kTrailerSize, content.reader().cheap_read_size())));
    const bool encrypted = tail.ends_with(kEncryptedMagic);
    if (tail.ends_with(kMagic) && tail.size() >= kTrailerSize) {
      if (auto sample = TRY(ReadFooter(content, tail, limits.full_scan))) return sample;
    }
    if (!LooksLikeParquet(TRY(content.Peek(kHeadBytes)))) return std::nullopt;
    TRY(RequireUnwrapped(content, "Parquet"));
    if (!encrypted) return Damaged("Parquet", "its footer is missing or cannot be decoded");
    return Fail(ErrorKind::kUnsupported, "this Parquet file's footer is encrypted, so its schema cannot be read")
        .Fix("write it with a plaintext footer, or create the table by hand");
  }

 private:
  // nullopt if there is no valid footer. The row groups fill most of a long one, and are read only for `statistics`.
  Result<std::optional<Sample>> ReadFooter(objects::Content& content, std::string_view tail, bool statistics) const {
    constexpr std::size_t kFirstPart = 64 << 10;
    const std::uint64_t length = LittleEndian<std::uint32_t>(tail.substr(tail.size() - kTrailerSize));
    const std::uint64_t from_end = length + kTrailerSize;
    if (from_end + kMagic.size() > content.stored_size()) return std::nullopt;
    if (from_end <= tail.size()) return Describe(tail.substr(tail.size() - from_end, length), content, statistics);

    for (std::string part; part.size() < length;) {
      const std::size_t have = part.size();
      if (have == kMaxMetadataBytes) return MetadataTooLarge("Parquet schema");
      part.resize(std::min({length, statistics ? length : std::max(kFirstPart, 8 * have), kMaxMetadataBytes}));
      TRY(content.reader().ReadAt(content.stored_size() - from_end + have, std::span(part).subspan(have)));
      if (auto sample = TRY(Describe(part, content, statistics))) return sample;
    }
    return std::nullopt;
  }

  Result<std::optional<Sample>> Describe(std::string_view footer, const objects::Content& content,
                                         bool statistics) const {
    const std::optional<FooterStart> start = ReadFooterStart(footer);
    if (!start) return std::nullopt;
    const std::vector<bool> null_leaves = statistics && start->rows > 0 ? FindNullLeaves(footer) : std::vector<bool>();
    std::string marked_schema;
    if (std::ranges::contains(null_leaves, true)) {
      marked_schema = start->schema;
      for (const bool is_null : null_leaves) marked_schema += is_null ? '1' : '0';
    }
    const std::string_view key = marked_schema.empty() ? start->schema : marked_schema;
    auto classification = TRY(cache_.Get(key, [&] { return DescribeParquetSchema(start->schema, null_leaves); }));
    return SampleOf(std::move(classification), start->rows, content);
  }

  mutable SchemaCache cache_;
};

}  // namespace

std::unique_ptr<Classifier> MakeParquetClassifier() { return std::make_unique<ParquetClassifier>(); }

bool LooksLikeParquet(std::string_view head) {
  if (head.starts_with(kEncryptedMagic)) return HasControlBytes(head);
  if (!head.starts_with(kMagic)) return false;
  const bool is_header_line = !HasControlBytes(head) && head.find_first_of(",;|\t\n") < kHeadBytes;
  return !is_header_line;
}

}  // namespace limno::classify
