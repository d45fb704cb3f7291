// Snappy's own framing, and Hadoop's framing of Snappy and LZ4 blocks. The libraries know only the bare blocks.

#include <lz4.h>
#include <snappy.h>

#include "base/bytes.h"
#include "objects/decompressors.h"

namespace limno::objects {
namespace {

class BlockDecompressor final : public Decompressor {
 public:
  BlockDecompressor(Compression compression, PackedInput& input) : compression_(compression), input_(input) {}

  Result<std::size_t> Read(std::span<char> out) override {
    while (served_ == block_.size()) {
      if (pending_.empty()) pending_ = TRY(input_.Next());
      if (pending_.empty() && left_in_block_ == 0) return 0;
      block_.clear();
      served_ = 0;
      TRY(compression_ == Compression::kSnappyFramed ? NextFrame() : NextHadoopChunk());
    }
    const std::size_t size = block_.copy(out.data(), out.size(), served_);
    served_ += size;
    return size;
  }

  [[nodiscard]] std::size_t pending_input() const override { return pending_.size(); }

 private:
  Result<> NextFrame() {
    constexpr std::uint32_t kPacked = 0;
    constexpr std::uint32_t kStored = 1;
    constexpr std::uint32_t kFirstSkippable = 0x80;
    constexpr std::size_t kChecksumBytes = 4;
    const auto header = LittleEndian<std::uint32_t>(TRY(Take(4)));
    const std::uint32_t kind = header & 0xFF;
    const std::string_view frame = TRY(Take(header >> 8));
    if (kind >= kFirstSkippable) return {};
    if (kind > kStored || frame.size() < kChecksumBytes) return Damaged();
    if (kind == kPacked) return Unsnap(frame.substr(kChecksumBytes));
    block_ = frame.substr(kChecksumBytes);
    return {};
  }

  Result<> NextHadoopChunk() {
    if (left_in_block_ == 0) left_in_block_ = BigEndian<std::uint32_t>(TRY(Take(4)));
    if (left_in_block_ == 0) return {};
    const auto packed_size = BigEndian<std::uint32_t>(TRY(Take(4)));
    if (left_in_block_ > kMaxBlockBytes || packed_size > kMaxBlockBytes) return Damaged();
    const std::string_view chunk = TRY(Take(packed_size));
    TRY(compression_ == Compression::kSnappyHadoop ? Unsnap(chunk) : UnpackLz4(chunk));
    if (block_.empty() || block_.size() > left_in_block_) return Damaged();
    left_in_block_ -= block_.size();
    return {};
  }

  Result<> Unsnap(std::string_view chunk) {
    // Validating first keeps a false length from being allocated.
    if (!snappy::IsValidCompressedBuffer(chunk.data(), chunk.size())) return Damaged();
    snappy::Uncompress(chunk.data(), chunk.size(), &block_);
    return {};
  }

  Result<> UnpackLz4(std::string_view chunk) {
    constexpr std::size_t kBestRatio = 255;
    block_.resize(std::min(left_in_block_, chunk.size() * kBestRatio));
    const int size = LZ4_decompress_safe(chunk.data(), block_.data(), static_cast<int>(chunk.size()),
                                         static_cast<int>(block_.size()));
    if (size < 0) return Damaged();
    block_.resize(static_cast<std::size_t>(size));
    return {};
  }

  // Valid until the next call.
  Result<std::string_view> Take(std::size_t count) {
    for (taken_.clear(); taken_.size() < count;) {
      if (pending_.empty()) pending_ = TRY(input_.Next());
      if (pending_.empty()) return DamagedStream(compression_, "it is cut short");
      const std::string_view part = pending_.substr(0, count - taken_.size());
      taken_ += part;
      pending_.remove_prefix(part.size());
    }
    return taken_;
  }

  [[nodiscard]] Failure Damaged() const { return DamagedStream(compression_, "a block does not unpack"); }

  Compression compression_;
  PackedInput& input_;
  std::string_view pending_;
  std::string taken_;
  std::string block_;
  std::size_t served_ = 0;
  std::size_t left_in_block_ = 0;
};

}  // namespace

std::unique_ptr<Decompressor> MakeBlockDecompressor(Compression compression, PackedInput& input) {
  return std::make_unique<BlockDecompressor>(compression, input);
}

}  // namespace limno::objects
