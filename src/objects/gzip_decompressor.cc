// The gzip and zlib formats through ISA-L, which unpacks two to three times as fast as zlib does.

#include <isa-l/igzip_lib.h>

#include <algorithm>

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

}  // namespace

std::unique_ptr<Decompressor> MakeGzipDecompressor(Compression compression, PackedInput& input) {
  return std::make_unique<GzipDecompressor>(compression, input);
}

}  // namespace limno::objects
