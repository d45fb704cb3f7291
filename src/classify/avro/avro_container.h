#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "objects/content.h"

// An Avro file is a header, and then blocks of records. Damage is kCorruptObject.
namespace limno::classify {

constexpr std::string_view kAvroMagic = "Obj\x01";

struct AvroHeader {
  std::string schema;
  std::string codec;
  std::string sync;  // Follows each block.
  std::uint64_t size = 0;
};

// From the start of the file. It consumes nothing.
Result<AvroHeader> ReadAvroHeader(objects::Content& content);

struct AvroBlock {
  std::uint64_t records = 0;
  std::string_view packed;  // Lasts until the content is next used.
};

// Consumes the block at which the content stands. Nothing at the end of the file.
Result<std::optional<AvroBlock>> TakeAvroBlock(objects::Content& content, const AvroHeader& header);

// Exact if `reads_all` is set or the file is small. Otherwise scaled from the blocks that follow the header.
Result<std::uint64_t> CountAvroRecords(objects::Content& content, const AvroHeader& header, bool reads_all);

// Of one block, packed or not.
constexpr std::size_t kMaxAvroBlockBytes = 256 << 20;
Failure AvroBlockTooLarge();

}  // namespace limno::classify
