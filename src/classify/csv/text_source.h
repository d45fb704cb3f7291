#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "classify/classifier.h"
#include "classify/csv/scanner.h"
#include "classify/text/encodings.h"

namespace limno::classify::csv {

// A file's text after its byte order mark. UTF-16, UTF-32 and a named encoding become UTF-8; other bytes stay as they
// are.
class TextSource {
 public:
  // Starts from the beginning of the file. A byte order mark overrules `encoding`.
  static Result<TextSource> Open(objects::Content& content, std::string_view encoding = "");

  // As in Content, but a view is valid only until the next call.
  Result<Text> Peek(std::size_t count);
  void Consume(std::size_t count);
  Result<std::string_view> Tail(std::size_t count);

  // Empty unless the text is converted.
  [[nodiscard]] const std::string& encoding() const { return encoding_; }
  [[nodiscard]] std::size_t unit_size() const { return unit_size_; }
  [[nodiscard]] std::uint64_t consumed() const { return consumed_; }
  [[nodiscard]] std::uint64_t EstimatedBytesLeft() const;
  [[nodiscard]] const objects::Content& content() const { return *content_; }

 private:
  explicit TextSource(objects::Content& content) : content_(&content) {}

  [[nodiscard]] std::string_view converted() const { return std::string_view(converted_).substr(passed_); }

  objects::Content* content_;
  std::string encoding_;
  std::optional<Decoder> decoder_;
  std::size_t unit_size_ = 1;
  std::uint64_t consumed_ = 0;
  std::uint64_t taken_ = 0;  // From `content_`.
  std::string converted_;
  std::size_t passed_ = 0;  // Of `converted_`.
  bool converted_all_ = false;
};

// The encoding that the limits name, if the file has no byte order mark and is not UTF-8. Otherwise empty.
Result<std::string> NamedEncodingOf(objects::Content& content, const SampleLimits& limits);

// How much text a full scan of the file may read.
std::uint64_t MostUnpacked(const objects::Content& content, const SampleLimits& limits);

}  // namespace limno::classify::csv
