#pragma once

#include <map>
#include <string>
#include <string_view>

namespace limno {

// Named texts: the parameters of a table, a SerDe's settings, tags.
using Parameters = std::map<std::string, std::string, std::less<>>;

// Empty if there is no such parameter.
inline std::string_view ValueOf(const Parameters& parameters, std::string_view name) {
  const auto found = parameters.find(name);
  return found == parameters.end() ? std::string_view() : found->second;
}

inline void SetParameter(Parameters& parameters, std::string_view name, std::string value) {
  parameters.insert_or_assign(std::string(name), std::move(value));
}

inline void EraseParameter(Parameters& parameters, std::string_view name) {
  if (const auto found = parameters.find(name); found != parameters.end()) parameters.erase(found);
}

}  // namespace limno
