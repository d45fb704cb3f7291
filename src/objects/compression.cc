#include "objects/compression.h"

#include "base/bytes.h"
#include "objects/decompressors.h"

namespace limno::objects {
namespace {

using enum Compression;
using namespace std::string_view_literals;

struct Codec {
  Compression compression;
  std::string_view name;
  std::string_view magic;
  std::string_view extension;
};

// In the order of the enumeration.
constexpr Codec kCodecs[] = {
    {kNone, "none"},
    {kGzip, "gzip", "\x1f\x8b\x08", ".gz"},
    {kBzip2, "bzip2", "BZh", ".bz2"},
    {kZstd, "zstd", "\x28\xb5\x2f\xfd", ".zst"},
    {kLz4Frame, "lz4", "\x04\x22\x4d\x18"},
    {kLz4Hadoop, "lz4", "", ".lz4"},
    {kSnappyFramed, "snappy", "\xff\x06\0\0sNaPpY"sv},
    {kSnappyHadoop, "snappy", "", ".snappy"},
    {kZip, "zip", "PK\x03\x04"},
    {kXz, "xz",
     "\xfd"
     "7zXZ\0"sv},
    {kDeflate, "deflate", "x\x9c", ".deflate"},
    {kGzipTwice, "gzip"},
};

// pzstd puts one, of four bytes, before each frame.
constexpr std::string_view kSkippableFrame = "\x50\x2a\x4d\x18\x04\0\0\0"sv;

// Hadoop's framing has no magic: a block's unpacked length, then the packed length of its first chunk.
// Snappy repeats the chunk's unpacked length; LZ4 opens with a run of literals.
Compression DetectHadoopFraming(std::string_view head, std::uint64_t size) {
  if (head.size() < 10) return kNone;
  const auto unpacked = BigEndian<std::uint32_t>(head);
  const auto packed = BigEndian<std::uint32_t>(head.substr(4));
  if (unpacked == 0 || unpacked > kMaxBlockBytes || packed < 2 || packed > size - 8) return kNone;
  if (packed > unpacked + unpacked / 6 + 32) return kNone;
  if (ByteReader(head.substr(8)).Varint() == unpacked) return kSnappyHadoop;
  return static_cast<unsigned char>(head[8]) >= 0x10 ? kLz4Hadoop : kNone;
}

}  // namespace

std::string_view CompressionName(Compression compression) { return kCodecs[static_cast<int>(compression)].name; }

std::string_view EngineExtension(Compression compression) { return kCodecs[static_cast<int>(compression)].extension; }

Compression CompressionAssumedFor(std::string_view file_name) {
  for (const Codec& codec : kCodecs) {
    if (!codec.extension.empty() && file_name.ends_with(codec.extension)) return codec.compression;
  }
  return kNone;
}

Compression DetectCompression(std::string_view head, std::uint64_t size) {
  for (const Codec& codec : kCodecs) {
    if (codec.magic.empty() || !head.starts_with(codec.magic)) continue;
    // "BZh" can start a line of text too; a block or the end-of-stream mark follows in the real thing.
    if (codec.compression == kBzip2 && !head.contains("1AY&SY") && !head.contains("\x17rE8P")) continue;
    return codec.compression == kGzip && HoldsGzip(head) ? kGzipTwice : codec.compression;
  }
  if (head.starts_with(kSkippableFrame)) return kZstd;
  // zlib at its best level. What it writes at the faster ones, x^ and x\x01, starts delimited text too.
  if (head.starts_with("x\xda")) return kDeflate;
  return DetectHadoopFraming(head, size);
}

std::unique_ptr<Decompressor> MakeDecompressor(Compression compression, PackedInput& input) {
  if (compression == kGzip || compression == kDeflate) return MakeGzipDecompressor(compression, input);
  if (compression == kGzipTwice) return MakeGzipTwiceDecompressor(input);
  if (compression == kLz4Hadoop || compression == kSnappyHadoop || compression == kSnappyFramed) {
    return MakeBlockDecompressor(compression, input);
  }
  return MakeArchiveDecompressor(compression, input);
}

Failure DamagedStream(Compression compression, std::string_view detail) {
  return Fail(ErrorKind::kCorruptObject, "its {} stream is damaged ({})", CompressionName(compression), detail)
      .Fix("write the file again, or exclude it");
}

}  // namespace limno::objects
