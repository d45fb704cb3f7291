#pragma once

#include <string_view>

#include "base/result.h"

namespace limno::classify::xlsx {

inline Failure DamagedWorkbook(std::string_view what) {
  return Fail(ErrorKind::kCorruptObject, "this workbook is damaged: {}", what).Fix("save it again, or exclude it");
}

// `what` completes "this workbook ...".
inline Failure WorkbookPastLimit(std::string_view what) {
  return Fail(ErrorKind::kLimitExceeded, "this workbook {}", what).Fix("save its sheets as CSV, or exclude it");
}

}  // namespace limno::classify::xlsx
