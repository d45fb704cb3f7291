#include "rows/spelling.h"

#include <gtest/gtest.h>

#include <random>

namespace limno::rows {
namespace {

TEST(Spelling, EveryMomentReadsBackAsItWasWritten) {
  std::mt19937_64 random(1);
  std::uniform_int_distribution<std::int64_t> years_1_to_9999(-62'135'596'800, 253'402'300'799);
  for (int i = 0; i < 10'000; ++i) {
    const Moment moment{years_1_to_9999(random), static_cast<std::int32_t>(random() % 1'000'000'000)};
    std::string text;
    AppendMoment(text, moment);
    const std::optional<Moment> read = ParseMoment(text, {});
    ASSERT_TRUE(read && read->seconds == moment.seconds && read->nanos == moment.nanos) << text;
  }
}

TEST(Spelling, WhatReadsBothWaysNeedsEvidence) {
  EXPECT_EQ(PlainNumber("1,234", {}), std::nullopt);
  EXPECT_EQ(PlainNumber("1,234", {.decimal_comma = true}), "1.234");
  EXPECT_EQ(PlainNumber("1,234", {.decimal_point = true}), "1234");
  EXPECT_EQ(PlainNumber("-1.234", {.decimal_comma = true}), "-1234");
  EXPECT_EQ(PlainNumber("0.234", {.decimal_comma = true}), "0.234");
  EXPECT_EQ(PlainNumber("1.234", {.decimal_comma = true, .decimal_point = true}), std::nullopt);
  EXPECT_FALSE(ParseMoment("02/01/1970", {}));
  EXPECT_EQ(ParseMoment("13/01/70", {}).value().seconds, 12 * 86'400);
  EXPECT_EQ(ParseMoment("02/01/1970", {.day_first = true}).value().seconds, 86'400);
  EXPECT_EQ(ParseMoment("02/01/1970", {.month_first = true}).value().seconds, 31 * 86'400);
}

}  // namespace
}  // namespace limno::rows
