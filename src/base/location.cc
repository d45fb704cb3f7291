#include "base/location.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"

namespace limno {

Result<std::string> CanonicalUrl(std::string_view location) {
  if (location.empty() || location.contains('\0')) {
    return Fail(ErrorKind::kInvalidInput, "a location is empty or holds a zero byte")
        .Fix("give a path or an s3:// URL");
  }
  const std::size_t colon = location.find("://");
  const std::string scheme = ToLower(location.substr(0, colon == std::string_view::npos ? 0 : colon));
  if (scheme == "s3" || scheme == "s3a" || scheme == "s3n") {
    const std::string_view path = location.substr(colon + 3);
    const std::string_view bucket = path.substr(0, path.find('/'));
    const auto is_allowed = [](char c) { return IsLetter(c) || IsDigit(c) || c == '-' || c == '.' || c == '_'; };
    if (bucket.empty() || bucket.starts_with('.') || !std::ranges::all_of(bucket, is_allowed)) {
      return Fail(ErrorKind::kInvalidInput, "this is not a bucket's name")
          .About(location)
          .Fix("write s3://BUCKET/PREFIX");
    }
    return fmt::format("{}{}{}", kS3Scheme, path, path == bucket ? "/" : "");
  }
  if (!scheme.empty() && scheme != "file" && !scheme.contains('/')) {
    return Fail(ErrorKind::kUnsupported, "{}:// locations are not supported", scheme)
        .About(location)
        .Fix("use a local path, file:// or s3://");
  }
  if (location.starts_with("file://localhost/")) location.remove_prefix(std::size("file://localhost") - 1);
  if (scheme == "file" && location.contains("://")) location.remove_prefix(kFileScheme.size());
  if (location.starts_with("file:/")) location.remove_prefix(std::size("file:") - 1);
  std::error_code error;
  const std::filesystem::path path = std::filesystem::absolute(location, error);
  if (error) return Fail(ErrorKind::kInvalidInput, "{}", error.message()).About(location);
  return std::string(kFileScheme) + path.lexically_normal().native();
}

std::string AsFolder(std::string_view url) { return std::string(url) + (url.ends_with('/') ? "" : "/"); }

std::string_view ParentFolder(std::string_view url) {
  if (url.ends_with('/')) url.remove_suffix(1);
  const std::string_view parent = url.substr(0, url.rfind('/') + 1);
  return parent.size() <= url.find("://") + 3 ? std::string_view() : parent;
}

std::string_view BaseName(std::string_view url) {
  if (url.ends_with('/')) url.remove_suffix(1);
  return url.substr(url.rfind('/') + 1);
}

}  // namespace limno
