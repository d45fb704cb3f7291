// The gzip and zlib formats through ISA-L, which unpacks two to three times as fast as zlib does.

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <utility>

#include "objects/decompressors.h"

namespace limno::objects {
namespace {

class GzipDecompressor final : public Decompressor {
 public:
  GzipDecompressor(Compression compression, PackedInput& input) : compression_(compression), input_(input) {
    isal_inflate_init(&state_);
    state_.crc_flag = is_gzip() ? ISAL_GZIP : ISAL_ZLIB;
  }

  Result<std::size_t> Read(std::span<char> out) override {
    const auto wanted = static_cast<std::uint32_t>(std::min<std::size_t>(out.size(), 1 << 30));
    state_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    state_.avail_out = wanted;
    while (state_.avail_out == wanted) {
      const bool has_input = state_.avail_in > 0 || TRY(Refill());
      if (state_.block_state == ISAL_BLOCK_FINISH) {
        // Another member may follow; anything else is padding, which gzip ignores too.
        if (!has_input || *state_.next_in != (is_gzip() ? 0x1f : 'x')) break;
        isal_inflate_reset(&state_);
        state_.crc_flag = is_gzip() ? ISAL_GZIP : ISAL_ZLIB;
      }
      if (isal_inflate(&state_) < 0) return DamagedStream(compression_, "it does not unpack");
      if (!has_input && state_.avail_out == wanted && state_.block_state != ISAL_BLOCK_FINISH) {
        return DamagedStream(compression_, "it is cut short");
      }
    }
    return wanted - state_.avail_out;
  }

  [[nodiscard]] std::size_t pending_input() const override { return state_.avail_in; }

 private:
  [[nodiscard]] bool is_gzip() const { return compression_ == Compression::kGzip; }

  Result<bool> Refill() {
    const std::string_view bytes = TRY(input_.Next());
    state_.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.begin()));
    state_.avail_in = static_cast<std::uint32_t>(bytes.size());
    return !bytes.empty();
  }

  Compression compression_;
  PackedInput& input_;
  inflate_state state_;
};

// Unpacks what another decompressor has unpacked.
class GzipTwiceDecompressor final : public Decompressor, private PackedInput {
 public:
  explicit GzipTwiceDecompressor(PackedInput& input)
      : outer_(Compression::kGzip, input), inner_(Compression::kGzip, *this) {}

  Result<std::size_t> Read(std::span<char> out) override { return inner_.Read(out); }
  [[nodiscard]] std::size_t pending_input() const override { return outer_.pending_input(); }

 private:
  Result<std::string_view> Next() override { return std::string_view(between_.data(), TRY(outer_.Read(between_))); }

  GzipDecompressor outer_;
  GzipDecompressor inner_;
  std::array<char, 16 << 10> between_;
};

class FixedInput final : public PackedInput {
 public:
  explicit FixedInput(std::string_view bytes) : bytes_(bytes) {}

  Result<std::string_view> Next() override { return std::exchange(bytes_, {}); }

 private:
  std::string_view bytes_;
};

}  // namespace

bool HoldsGzip(std::string_view head) {
  constexpr std::size_t kEnoughToStart = 1024;  // For a file's name and the first block's code tables.
  FixedInput input(head.substr(0, kEnoughToStart));
  std::array<char, 3> start{};
  const Result<std::size_t> size = GzipDecompressor(Compression::kGzip, input).Read(start);
  return std::string_view(start.data(), size.value_or(0)) == "\x1f\x8b\x08";
}

std::unique_ptr<Decompressor> MakeGzipTwiceDecompressor(PackedInput& input) {
  return std::make_unique<GzipTwiceDecompressor>(input);
}

std::unique_ptr<Decompressor> MakeGzipDecompressor(Compression compression, PackedInput& input) {
  return std::make_unique<GzipDecompressor>(compression, input);
}

}  // namespace limno::objects
