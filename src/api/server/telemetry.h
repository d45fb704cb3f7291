#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

namespace limno::api {

// Writes lines to standard error from a thread of its own. If nobody reads them, lines are dropped and counted
// rather than a request held up.
class Log {
 public:
  Log();
  ~Log();  // Waits a moment for what is pending.

  // Adds the time, and spells out control characters.
  void Write(std::string_view line);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// Counts and times of requests, in Prometheus's text format.
class Metrics {
 public:
  // `operation` must be one of a fixed set, and outlive this.
  void Record(std::string_view operation, int status, double seconds);
  [[nodiscard]] std::string Render() const;

 private:
  static constexpr std::array kBounds = {0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1.0, 10.0};

  struct Series {
    std::map<int, std::uint64_t> by_status;
    std::array<std::uint64_t, kBounds.size() + 1> by_duration{};
    double seconds = 0;
  };

  mutable std::mutex mutex_;
  std::map<std::string_view, Series> series_;
};

}  // namespace limno::api
