#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace limno {

constexpr std::string_view kFileScheme = "file://";
constexpr std::string_view kS3Scheme = "s3://";

// The one spelling of a location: `s3://bucket/key`, or `file://` and an absolute path as it is, not percent-encoded.
// Accepts local paths, `file:`, `s3://`, `s3a://` and `s3n://`. A trailing slash is kept.
Result<std::string> CanonicalUrl(std::string_view location);

// The URL with a trailing slash.
std::string AsFolder(std::string_view url);

// The folder that holds a file or folder; empty for a bucket or the root of the file system.
std::string_view ParentFolder(std::string_view url);

// The last part, without a slash.
std::string_view BaseName(std::string_view url);

}  // namespace limno
