#pragma once

#include <gtest/gtest.h>

#include <span>
#include <string>

#include "base/text.h"
#include "support/results.h"
#include "support/samples.h"

namespace limno {

using namespace classify;

// "id:bigint | json_malformed (line 2)", "not mine", "damaged" or "past a limit".
inline std::string Outcome(const Classifier& classifier, std::string bytes, const SampleLimits& limits = {}) {
  const Result<std::optional<Sample>> result = ClassifyBytes(classifier, std::move(bytes), limits);
  if (!result && result.error().kind == ErrorKind::kCorruptObject) return "damaged";
  if (!result && result.error().kind == ErrorKind::kLimitExceeded) return "past a limit";
  const std::optional<Sample> sample = Must(result);
  if (!sample) return "not mine";
  std::string text = ColumnsText(sample->classification->columns);
  for (std::size_t i = 0; i < sample->classification->notes.size(); ++i) {
    text += " | " + sample->classification->notes[i].code;
    if (!sample->details.at(i).empty()) text += " (" + sample->details[i] + ")";
  }
  return text;
}

inline Sample SampleOf(const Classifier& classifier, std::string bytes, const SampleLimits& limits = {}) {
  return Must(ClassifyBytes(classifier, std::move(bytes), limits)).value();
}

struct Case {
  std::string name;
  std::string bytes;
  std::string outcome;
};

inline void ExpectOutcomes(const Classifier& classifier, std::initializer_list<Case> cases) {
  for (const Case& each : cases) EXPECT_EQ(Outcome(classifier, each.bytes), each.outcome) << each.name;
}

// The text `count` times, with each # replaced by the number of the copy.
inline std::string Repeated(std::string_view text, int count) {
  std::string all;
  for (int copy = 0; copy < count; ++copy) all += ReplaceAll(text, "#", std::to_string(copy));
  return all;
}

}  // namespace limno
