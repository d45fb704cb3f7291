#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "base/digest.h"
#include "rows/value.h"

// Values that Parquet and Avro store alike.
namespace limno::rows {

// `time` counts from 1970, and a second has `ticks` of it.
inline void SetTimestamp(Value& out, std::int64_t time, std::int64_t ticks) {
  const std::int64_t fraction = (time % ticks + ticks) % ticks;
  out.SetInteger(Value::kTimestamp, time / ticks - (time % ticks < 0 ? 1 : 0));
  out.nanos = static_cast<std::int32_t>(fraction * (kNanosInSecond / ticks));
}

// 09:30:00, or 09:30:00.250
inline std::string SpellTimeOfDay(std::int64_t time, std::int64_t ticks) {
  const std::int64_t seconds = time / ticks;
  std::string text = fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (time % ticks == 0) return text;
  text += fmt::format(".{:09}", time % ticks * (kNanosInSecond / ticks));
  while (text.ends_with("000")) text.resize(text.size() - 3);
  return text;
}

inline std::string SpellUuid(std::string_view bytes) {
  std::string text = Hex(bytes);
  for (const std::size_t dash : {8, 13, 18, 23}) {
    if (dash < text.size()) text.insert(dash, "-");
  }
  return text;
}

}  // namespace limno::rows
