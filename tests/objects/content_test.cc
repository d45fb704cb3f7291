#include "objects/content.h"

#include <gtest/gtest.h>
#include <lz4.h>
#include <snappy.h>

#include "base/bytes.h"
#include "objects/memory_store.h"
#include "support/packing.h"
#include "support/results.h"

namespace limno {
namespace {

using namespace objects;

using enum Compression;
using namespace std::string_literals;

std::string Lines(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format("{},row {}\n", i, i * 7919 % 1000);
  return text;
}

std::string InBlocks(Compression compression, std::string_view text) {
  const auto big_endian = [](std::size_t size) { return SortableBytes(size).substr(4); };
  std::string file = compression == kSnappyFramed ? "\xff\x06\0\0sNaPpY"s : "";
  for (; !text.empty(); text.remove_prefix(std::min<std::size_t>(text.size(), 60'000))) {
    const std::string_view block = text.substr(0, 60'000);
    std::string chunk(70'000, '\0');
    if (compression == kLz4Hadoop) {
      chunk.resize(LZ4_compress_default(block.data(), chunk.data(), static_cast<int>(block.size()), 70'000));
    } else {
      snappy::Compress(block.data(), block.size(), &chunk);
    }
    const std::string frame_size = big_endian(chunk.size() + 4);
    file += compression == kSnappyFramed ? "\0"s + frame_size[3] + frame_size[2] + frame_size[1] + "crc."
                                         : big_endian(block.size()) + big_endian(chunk.size());
    file += chunk;
  }
  return file;
}

std::vector<std::pair<Compression, std::string>> EveryPacking(const std::string& text) {
  std::vector<std::pair<Compression, std::string>> files = {
      {kGzip, Pack("gzip", {text})},    {kBzip2, Pack("bzip2", {text})}, {kZstd, Pack("zstd", {text})},
      {kLz4Frame, Pack("lz4", {text})}, {kZip, Pack("zip", {text})},     {kXz, Pack("xz", {text})}};
  for (const auto framing : {kLz4Hadoop, kSnappyHadoop, kSnappyFramed})
    files.emplace_back(framing, InBlocks(framing, text));
  return files;
}

Content Open(const std::string& bytes) { return {"file", bytes.size(), ReaderOf(bytes)}; }

TEST(Content, UnpacksEveryCompressionInPiecesAndAgain) {
  for (const std::string& text : {Lines(2), Lines(30'000)}) {
    auto files = EveryPacking(text);
    files.emplace_back(kNone, text);
    for (const auto& [compression, bytes] : files) {
      Content content = Open(bytes);
      std::string read;
      for (std::string_view piece; !(piece = Must(content.Peek(50'000))).empty(); content.Consume(piece.size())) {
        read += piece;
      }
      EXPECT_EQ(content.compression(), compression);
      EXPECT_TRUE(read == text) << CompressionName(compression);
      EXPECT_EQ(content.EstimatedSize(), text.size());
      content.Rewind();
      EXPECT_EQ(Must(content.Peek(8)), "0,row 0\n");
    }
  }
}

TEST(Content, ACutOffStreamIsDamage) {
  for (const auto& [compression, bytes] : EveryPacking(Lines(5'000))) {
    Content content = Open(bytes.substr(0, bytes.size() * 9 / 10));
    if (compression == kLz4Hadoop || compression == kSnappyHadoop) continue;  // Only their lengths identify them.
    EXPECT_EQ(ErrorOf(content.Peek(1 << 20)).kind, ErrorKind::kCorruptObject) << CompressionName(compression);
  }
}

TEST(Content, ReadsConcatenatedGzipMembers) {
  EXPECT_EQ(
      Must(Open(Pack("gzip", {"a\n"}) + Pack("gzip", {"b\n"}) + "\0\0"s).Peek(100).transform([](std::string_view text) {
        return std::string(text);
      })),
      "a\nb\n");
}

TEST(Content, RefusesAZipOfSeveralFiles) {
  EXPECT_EQ(ErrorOf(Open(Pack("zip", {"a\n", "b\n"})).Peek(100)).kind, ErrorKind::kUnsupported);
}

TEST(Content, NamesASpreadsheet) {
  EXPECT_TRUE(ErrorOf(Open(Pack("zip", {"<a/>"}, "docProps/")).Peek(1)).cause.contains("spreadsheet"));
}

TEST(Content, ReadsZstdBehindASkippableFrame) {
  Content content = Open("\x50\x2a\x4d\x18\x04\0\0\0size"s + Pack("zstd", {"a\n"}));
  EXPECT_EQ(Must(content.Peek(100)), "a\n");
}

TEST(Content, TextThatStartsLikeBzip2IsText) { EXPECT_EQ(DetectCompression("BZh9,other\n1,2\n", 15), kNone); }

TEST(Content, GivesTheTail) {
  Content content = Open(Lines(5'000));
  EXPECT_EQ(Must(content.Tail(12)), "4999,row 81\n");
  EXPECT_EQ(Must(content.Peek(4)), "0,ro");
}

}  // namespace
}  // namespace limno
