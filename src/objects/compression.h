#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/result.h"

namespace limno::objects {

// Compression of a whole file. The codecs inside Parquet, ORC and Avro do not count. These numbers are stored.
enum class Compression : std::uint8_t {
  kNone,
  kGzip,
  kBzip2,
  kZstd,
  kLz4Frame,
  kLz4Hadoop,
  kSnappyFramed,
  kSnappyHadoop,
  kZip,
  kXz,
  kDeflate,    // zlib's framing, which is Hadoop's default.
  kGzipTwice,  // As Firehose writes CloudWatch Logs.
};

// As in the table parameter `compressionType`.
std::string_view CompressionName(Compression compression);

// The file extension by which Hadoop's readers choose this codec; empty if they have none for it.
std::string_view EngineExtension(Compression compression);

// The codec that those readers choose for a file of this name.
Compression CompressionAssumedFor(std::string_view file_name);

// Told from the first bytes (1 kB is enough) and the size of the file.
Compression DetectCompression(std::string_view head, std::uint64_t size);

// Hands over the next stored bytes, which stay valid until the next call; empty at the end.
class PackedInput {
 public:
  virtual ~PackedInput() = default;
  virtual Result<std::string_view> Next() = 0;
};

class Decompressor {
 public:
  virtual ~Decompressor() = default;

  // Unpacks into `out` and returns how much; 0 at the end. Damage and a cut-off stream are kCorruptObject.
  virtual Result<std::size_t> Read(std::span<char> out) = 0;

  // Bytes that were taken from the input but have not been unpacked yet, as far as is known.
  [[nodiscard]] virtual std::size_t pending_input() const { return 0; }
};

// `input` must outlive the result.
std::unique_ptr<Decompressor> MakeDecompressor(Compression compression, PackedInput& input);

}  // namespace limno::objects
