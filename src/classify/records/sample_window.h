#pragma once

#include <cstdint>
#include <string_view>

#include "classify/classifier.h"

namespace limno::classify {

constexpr std::string_view kUtf8Bom = "\xEF\xBB\xBF";

// The start of a text file, past any byte order mark: enough to tell whether it is worth reading on.
Result<std::string_view> PeekOpening(objects::Content& content);

// A reader's place in a file, and the bytes in view from there. It keeps the reader within the sample's limits.
class SampleWindow {
 public:
  SampleWindow(objects::Content& content, const SampleLimits& limits) : content_(content), limits_(limits) {}

  // Padded as Content's views are. Valid until more is brought into view.
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool reaches_end() const { return reaches_end_; }
  [[nodiscard]] bool at_end() const { return reaches_end_ && rest_.empty(); }
  [[nodiscard]] std::uint64_t offset() const { return consumed_ + view_.size() - rest_.size(); }
  [[nodiscard]] const objects::Content& content() const { return content_; }

  void Advance(std::size_t count) { rest_.remove_prefix(count); }

  // Brings more into view; false if the file has no more. Fails if a record's worth is in view already.
  Result<bool> Grow();
  // Whether `count` bytes could be brought into view.
  Result<bool> Need(std::size_t count);
  Result<> SkipBom();
  // The rest of the line, with its line feed if it has one.
  Result<std::string_view> PeekLine();

  // Whether a reader that has found this many records has seen enough.
  [[nodiscard]] bool Suffices(std::uint64_t records) const {
    return offset() >= (records > 0 || limits_.full_scan ? enough_ : limits_.record_bytes);
  }

  // Whether a full scan would have looked further.
  [[nodiscard]] bool is_partial() const { return !limits_.full_scan && !at_end(); }

  // The present line, from 1.
  std::uint64_t LineNumber();

  // Whole lines from the end of an uncompressed file that the window has not passed. Ends the use of rest().
  Result<std::string_view> TailLines();

 private:
  objects::Content& content_;
  const SampleLimits& limits_;
  std::uint64_t enough_ = limits_.full_scan
                              ? std::max<std::uint64_t>(limits_.bytes, content_.stored_size() * kMaxUnpackedRatio)
                              : limits_.bytes;
  std::uint64_t consumed_ = 0;
  std::string_view view_;
  std::string_view rest_;
  bool reaches_end_ = false;
  std::size_t counted_ = 0;  // Bytes of the view whose line feeds are in `line_`.
  std::uint64_t line_ = 1;
};

// Removes the first line from the text, and returns it without its line end.
std::string_view TakeLine(std::string_view& text);

}  // namespace limno::classify
