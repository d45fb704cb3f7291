#pragma once

#include <string_view>

// The keys of Reading::settings for delimited text.
namespace limno::classify::csv {

// Spaces beside each delimiter belong to no value.
constexpr std::string_view kSpacingSetting = "spacing";
constexpr std::string_view kSpaceAfter = "after";
constexpr std::string_view kSpaceAround = "around";

// A backslash starts an escape such as \n, as in a database's dump.
constexpr std::string_view kDumpSetting = "dump";

// How many columns the table has, where longer rows gave the file more.
constexpr std::string_view kWidthSetting = "width";

}  // namespace limno::classify::csv
