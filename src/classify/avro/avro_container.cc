#include "classify/avro/avro_container.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/text.h"
#include "classify/self_describing/container.h"

namespace limno::classify {
namespace {

constexpr std::size_t kFirstRead = 16 << 10;
constexpr std::size_t kSyncSize = 16;
constexpr std::size_t kMaxBlockStartSize = 20;  // Two varints.
constexpr double kMostRecords = 1e18;

// nullopt if the header is damaged or longer than `head`.
std::optional<AvroHeader> ParseHeader(std::string_view head) {
  ByteReader in(head);
  if (in.Bytes(kAvroMagic.size()) != kAvroMagic) return std::nullopt;
  AvroHeader header;
  while (const std::int64_t count = in.Zigzag()) {
    if (count < 0) in.Zigzag();  // The entries' size in bytes.
    for (std::int64_t left = count; left != 0 && in.ok(); left += count < 0 ? 1 : -1) {
      const std::string_view key = in.Bytes(in.Zigzag());
      const std::string_view value = in.Bytes(in.Zigzag());
      if (key == "avro.schema") header.schema = value;
      if (key == "avro.codec") header.codec = value;
    }
  }
  header.sync = in.Bytes(kSyncSize);
  header.size = head.size() - in.rest().size();
  return in.ok() ? std::optional(std::move(header)) : std::nullopt;
}

struct BlockStart {
  std::uint64_t records = 0;
  std::uint64_t packed_size = 0;
  std::uint64_t size = 0;  // Of the whole block, with its sync marker.
};

Result<BlockStart> ParseBlockStart(std::string_view bytes) {
  ByteReader in(bytes);
  const std::int64_t records = in.Zigzag();
  const std::int64_t packed_size = in.Zigzag();
  if (!in.ok() || records < 0 || packed_size < 0) return Damaged("Avro", "a block has no valid count and size");
  BlockStart start{.records = static_cast<std::uint64_t>(records),
                   .packed_size = static_cast<std::uint64_t>(packed_size)};
  start.size = bytes.size() - in.rest().size() + start.packed_size + kSyncSize;
  return start;
}

Failure EndsInsideBlock() { return Damaged("Avro", "it ends inside a block"); }

}  // namespace

Result<AvroHeader> ReadAvroHeader(objects::Content& content) {
  for (std::size_t size = kFirstRead; size <= kMaxMetadataBytes; size *= 4) {
    const std::string_view head = TRY(content.Peek(size));
    if (std::optional<AvroHeader> header = ParseHeader(head)) return *std::move(header);
    if (head.size() < size) return Damaged("Avro", "its header is cut off or cannot be decoded");
  }
  return MetadataTooLarge("Avro header");
}

Result<std::optional<AvroBlock>> TakeAvroBlock(objects::Content& content, const AvroHeader& header) {
  const std::string_view opening = TRY(content.Peek(kMaxBlockStartSize));
  if (opening.empty()) return std::nullopt;
  const BlockStart start = TRY(ParseBlockStart(opening));
  if (start.size > content.stored_size()) return EndsInsideBlock();
  if (start.size > kMaxAvroBlockBytes) return AvroBlockTooLarge();
  const std::string_view bytes = TRY(content.Peek(start.size));
  if (bytes.size() < start.size) return EndsInsideBlock();
  if (!bytes.ends_with(header.sync)) return Damaged("Avro", "a block lacks its sync marker");
  content.Consume(start.size);
  return AvroBlock{start.records, bytes.substr(start.size - kSyncSize - start.packed_size, start.packed_size)};
}

Result<std::uint64_t> CountAvroRecords(objects::Content& content, const AvroHeader& header, bool reads_all) {
  const std::uint64_t total = content.stored_size() - header.size;
  const std::uint64_t enough = reads_all ? total : kFirstRead - std::min<std::uint64_t>(header.size, kFirstRead);
  content.Consume(header.size);
  std::uint64_t covered = 0;
  double records = 0;
  while (covered < total && covered <= enough) {
    const BlockStart start = TRY(ParseBlockStart(TRY(content.Peek(kMaxBlockStartSize))));
    if (start.size > total - covered) return EndsInsideBlock();
    covered += start.size;
    records += static_cast<double>(start.records);
    if (covered <= enough) TRY(TakeAvroBlock(content, header));
  }
  if (covered < total) records *= static_cast<double>(total) / static_cast<double>(covered);
  return static_cast<std::uint64_t>(std::min(records, kMostRecords));
}

Failure AvroBlockTooLarge() {
  return Fail(ErrorKind::kLimitExceeded, "an Avro block is larger than {}", HumanBytes(kMaxAvroBlockBytes))
      .Fix("write the file with a smaller sync interval");
}

}  // namespace limno::classify
