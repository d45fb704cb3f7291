#include "rows/avro_codecs.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <snappy.h>

#include <algorithm>
#include <utility>

#include "base/bytes.h"
#include "base/text.h"
#include "classify/avro/avro_container.h"
#include "classify/self_describing/container.h"
#include "objects/compression.h"

namespace limno::rows {
namespace {

using classify::kMaxAvroBlockBytes;

Failure DoesNotUnpack() { return classify::Damaged("Avro", "a block does not unpack"); }

// `read` fills what it can of a span, and returns how much; 0 at the end.
Result<std::string> ReadAll(const auto& read) {
  constexpr std::size_t kFirstSize = 128 << 10;
  std::string bytes(kFirstSize, '\0');
  std::size_t size = 0;
  while (const std::size_t count = TRY(read(std::span(bytes).subspan(size)))) {
    size += count;
    if (size >= kMaxAvroBlockBytes) return classify::AvroBlockTooLarge();
    if (size == bytes.size()) bytes.resize(2 * size);
  }
  bytes.resize(size);
  return bytes;
}

// Without zlib's framing.
Result<std::string> Inflate(std::string_view packed) {
  const auto state = std::make_unique_for_overwrite<inflate_state>();
  isal_inflate_init(state.get());
  state->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(packed.data()));
  state->avail_in = static_cast<std::uint32_t>(packed.size());
  return ReadAll([&](std::span<char> out) -> Result<std::size_t> {
    if (state->block_state == ISAL_BLOCK_FINISH) return 0;
    state->next_out = reinterpret_cast<std::uint8_t*>(out.data());
    state->avail_out = static_cast<std::uint32_t>(out.size());
    if (isal_inflate(state.get()) != ISAL_DECOMP_OK) return DoesNotUnpack();
    const bool is_cut_off = state->avail_out > 0 && state->block_state != ISAL_BLOCK_FINISH;
    if (is_cut_off) return DoesNotUnpack();
    return out.size() - state->avail_out;
  });
}

// The checksum of the unpacked bytes follows the packed ones.
Result<std::string> UnpackSnappy(std::string_view block) {
  if (block.size() < sizeof(std::uint32_t)) return DoesNotUnpack();
  const std::string_view packed = block.substr(0, block.size() - sizeof(std::uint32_t));
  std::size_t size = 0;
  if (!snappy::GetUncompressedLength(packed.data(), packed.size(), &size)) return DoesNotUnpack();
  if (size > kMaxAvroBlockBytes) return classify::AvroBlockTooLarge();
  std::string bytes;
  if (!snappy::Uncompress(packed.data(), packed.size(), &bytes)) return DoesNotUnpack();
  const std::uint32_t checksum = crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  if (checksum != BigEndian<std::uint32_t>(block.substr(packed.size()))) return DoesNotUnpack();
  return bytes;
}

// For the codecs whose blocks are what a whole file of theirs would be.
Result<std::string> UnpackStream(objects::Compression compression, std::string_view packed) {
  struct Input final : objects::PackedInput {
    Result<std::string_view> Next() override { return std::exchange(rest, {}); }
    std::string_view rest;
  } input;
  input.rest = packed;
  const auto decompressor = objects::MakeDecompressor(compression, input);
  return ReadAll([&](std::span<char> out) { return decompressor->Read(out); });
}

}  // namespace

Result<std::string> UnpackAvroBlock(std::string_view codec, std::string_view packed) {
  if (codec.empty() || codec == "null") return std::string(packed);
  if (codec == "deflate") return Inflate(packed);
  if (codec == "snappy") return UnpackSnappy(packed);
  if (codec == "zstandard") return UnpackStream(objects::Compression::kZstd, packed);
  if (codec == "bzip2") return UnpackStream(objects::Compression::kBzip2, packed);
  if (codec == "xz") return UnpackStream(objects::Compression::kXz, packed);
  return Fail(ErrorKind::kCorruptObject, "its blocks are packed with {}, which is no codec of Avro's",
              Printable(Truncate(codec, 40)))
      .Fix("write it with deflate, snappy or zstandard");
}

}  // namespace limno::rows
