#pragma once

#include "objects/compression.h"

namespace limno::objects {

// Hadoop writes blocks of 256 kB unless told otherwise.
constexpr std::uint32_t kMaxBlockBytes = 64 << 20;

std::unique_ptr<Decompressor> MakeGzipDecompressor(Compression compression, PackedInput& input);
std::unique_ptr<Decompressor> MakeBlockDecompressor(Compression compression, PackedInput& input);
std::unique_ptr<Decompressor> MakeArchiveDecompressor(Compression compression, PackedInput& input);

Failure DamagedStream(Compression compression, std::string_view detail);

}  // namespace limno::objects
