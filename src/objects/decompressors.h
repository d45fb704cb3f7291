#pragma once

#include "objects/compression.h"

namespace limno::objects {

// Hadoop writes blocks of 256 kB unless told otherwise.
constexpr std::uint32_t kMaxBlockBytes = 64 << 20;

std::unique_ptr<Decompressor> MakeGzipDecompressor(Compression compression, PackedInput& input);
std::unique_ptr<Decompressor> MakeGzipTwiceDecompressor(PackedInput& input);
std::unique_ptr<Decompressor> MakeBlockDecompressor(Compression compression, PackedInput& input);
std::unique_ptr<Decompressor> MakeArchiveDecompressor(Compression compression, PackedInput& input);

// Whether what the start of a gzip file unpacks to is gzip again.
bool HoldsGzip(std::string_view head);

Failure DamagedStream(Compression compression, std::string_view detail);

}  // namespace limno::objects
