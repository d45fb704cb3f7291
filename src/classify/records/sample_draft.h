#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "classify/classifier.h"
#include "classify/records/sample_window.h"
#include "classify/records/shape.h"

namespace limno::classify {

// Lines of one kind, such as those that could not be read.
class LineTally {
 public:
  static constexpr std::uint64_t kInTail = 0;

  void Add(std::uint64_t line, std::uint64_t count = 1);
  [[nodiscard]] std::uint64_t count() const { return count_; }
  // "line 41", "3 lines, the first is line 41", "near the end"
  [[nodiscard]] std::string Detail() const;

 private:
  std::uint64_t count_ = 0;
  std::uint64_t first_ = 0;
};

// For a format that Trino and Hive lack. `readers` says who has it.
Note NeedsAnotherEngine(std::string_view format, std::string_view readers);
// For a format in which nothing can be read behind the first damage.
Note BreaksOff(std::string_view format);

// A Sample in the making.
class SampleDraft {
 public:
  explicit SampleDraft(std::string format, Storage storage = {});

  Classification& classification() { return classification_; }

  void AddNote(Note note, std::string detail = "");
  // Sets the columns, and notes the fields whose types conflict.
  Result<> TakeColumns(Shape& records);

  // `records` were found in the bytes that the window has passed.
  Sample Finish(const SampleWindow& window, std::uint64_t records) &&;

 private:
  Classification classification_;
  std::vector<std::string> details_;
};

}  // namespace limno::classify
