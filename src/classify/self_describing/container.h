#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "classify/classifier.h"

namespace limno::classify {

// Of a footer or a header, at most this much is read.
constexpr std::size_t kMaxMetadataBytes = 64 << 20;

// Enough of a file's start to tell its format.
constexpr std::size_t kHeadBytes = 64;

// Whether the start of a file has a byte that text does not. A magic word alone may begin a header line: ORCID, PARENT.
bool HasControlBytes(std::string_view head);

// Fails for a file that was compressed as a whole, which no engine reads. Call it after a Peek.
Result<> RequireUnwrapped(const objects::Content& content, std::string_view format);

Failure Damaged(std::string_view format, std::string_view what);
Failure MetadataTooLarge(std::string_view what);

Sample SampleOf(std::shared_ptr<const Classification> classification, std::uint64_t records,
                const objects::Content& content);

}  // namespace limno::classify
