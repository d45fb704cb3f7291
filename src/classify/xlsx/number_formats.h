#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// A workbook stores a date as a count of days. Only the cell's number format tells it from a number.
namespace limno::classify::xlsx {

enum class NumberFormat : std::uint8_t { kNumber, kDate, kTime };

NumberFormat BuiltInFormat(int id);
// Of a code such as dd/mm/yyyy or #,##0.00 "days".
NumberFormat FormatOfCode(std::string_view code);

// As 2024-01-02, 2024-01-02 03:04:05.678 or, for a time without a day, 03:04:05. Nothing if it is outside the calendar.
std::optional<std::string> SpellDays(double days, NumberFormat format, bool counts_from_1904);

}  // namespace limno::classify::xlsx
