#pragma once

#include <span>
#include <string>
#include <string_view>

namespace limno::crawl {

// What the names of files share, without their extensions and numbering: orders_1.csv and orders_2.csv give orders.
std::string CommonStem(std::span<const std::string_view> files);

}  // namespace limno::crawl
