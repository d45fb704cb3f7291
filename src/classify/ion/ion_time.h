#pragma once

#include <optional>
#include <string_view>

#include "classify/values/record_parser.h"

namespace limno::classify::ion {

struct CivilTime {
  int year = 1;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  std::string_view fraction;  // Digits. Those past the ninth are dropped.
  int offset_minutes = 0;
};

// Nothing if the calendar has no such day.
std::optional<Scalar> TimestampOf(const CivilTime& time);

// From 2007T to 2007-02-23T12:14:33.079-08:00.
std::optional<Scalar> ParseTimestamp(std::string_view text);

}  // namespace limno::classify::ion
