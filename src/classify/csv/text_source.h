#pragma once

#include <string>
#include <string_view>

#include "classify/csv/scanner.h"
#include "objects/content.h"

namespace limno::classify::csv {

// What text is taken to be when it is not Unicode.
constexpr const char* kLegacyEncoding = "WINDOWS-1252";

// Bytes that the encoding does not know become '?'.
std::string ToUtf8(std::string_view bytes, const char* encoding);

// A file's text after its byte order mark. UTF-16 and UTF-32 become UTF-8; other bytes stay as they are.
class TextSource {
 public:
  // Starts from the beginning of the file.
  static Result<TextSource> Open(objects::Content& content);

  // As in Content, but a view is valid only until the next call.
  Result<Text> Peek(std::size_t count);
  void Consume(std::size_t count);
  Result<std::string_view> Tail(std::size_t count);

  // Empty unless the text is converted.
  [[nodiscard]] std::string_view wide_encoding() const { return encoding_; }
  [[nodiscard]] std::size_t unit_size() const { return unit_size_; }
  [[nodiscard]] std::uint64_t consumed() const { return consumed_; }
  [[nodiscard]] std::uint64_t EstimatedBytesLeft() const;
  [[nodiscard]] const objects::Content& content() const { return *content_; }

 private:
  explicit TextSource(objects::Content& content) : content_(&content) {}

  objects::Content* content_;
  const char* encoding_ = "";
  std::size_t unit_size_ = 1;
  std::uint64_t consumed_ = 0;
  std::uint64_t taken_ = 0;  // From `content_`.
  std::string converted_;
  bool converted_all_ = false;
};

}  // namespace limno::classify::csv
