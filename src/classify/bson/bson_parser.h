#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "classify/records/sample_window.h"
#include "classify/values/record_parser.h"

namespace limno::classify {

constexpr std::uint32_t kEmptyBsonSize = 5;
constexpr std::uint32_t kLargestBsonSize = 17 << 20;  // MongoDB allows a little over 16 MB.

// The size of the document that the bytes seem to start with, or 0. In text, the fourth byte alone rules it out.
std::uint32_t BsonSize(std::string_view bytes);

// Reads documents that follow each other, as mongodump writes them. An ObjectId is its hexadecimal digits.
std::unique_ptr<RecordParser> MakeBsonParser(SampleWindow& window);

}  // namespace limno::classify
