#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "classify/records/sample_window.h"
#include "classify/records/shape.h"
#include "classify/values/record_parser.h"

namespace limno::classify {

// Adds the records that it hears to a shape.
class ValueTyper final : public ValueListener {
 public:
  explicit ValueTyper(Shape& records) : records_(records) {}

  void StartRecord() override;
  Result<> OpenObject() override;
  Result<> OpenList() override;
  Result<> Key(std::string_view name) override;
  Result<> Add(const Scalar& value) override;
  void Close() override { open_.pop_back(); }

 private:
  struct Level {
    Shape* object = nullptr;  // Null for a list.
    Shape* next = nullptr;    // Of the value that comes next.
  };

  Shape& records_;
  std::vector<Level> open_;
};

struct RecordSurvey {
  std::uint64_t records = 0;
  std::uint64_t objects = 0;
  std::optional<Parsed> damage;  // The first.
  std::uint64_t records_before_damage = 0;
};

// Types the sample of the file that the parser reads through `window`.
Result<RecordSurvey> SurveyRecords(RecordParser& parser, const SampleWindow& window, Shape& records);

}  // namespace limno::classify
