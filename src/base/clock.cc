#include "base/clock.h"

#include <array>
#include <ctime>

namespace limno {

Millis Now() {
  std::timespec now{};
  std::timespec_get(&now, TIME_UTC);
  return now.tv_sec * kSecond + now.tv_nsec / 1'000'000;
}

void Sleep(Millis duration) {
  const std::timespec pause{.tv_sec = duration / kSecond, .tv_nsec = duration % kSecond * 1'000'000};
  nanosleep(&pause, nullptr);
}

std::string FormatTime(Millis time, const char* pattern) {
  const std::time_t seconds = time / kSecond;
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  std::array<char, 128> text{};
  return {text.data(), std::strftime(text.data(), text.size(), pattern, &parts)};
}

std::optional<Millis> ParseTime(std::string_view text, const char* pattern) {
  const std::string terminated(text);
  std::tm parts{};
  if (strptime(terminated.c_str(), pattern, &parts) != terminated.c_str() + terminated.size()) return std::nullopt;
  return timegm(&parts) * kSecond;
}

}  // namespace limno
