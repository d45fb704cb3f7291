#pragma once

#include <atomic>
#include <cstdint>

namespace limno::crawl {

// How many more bytes of text a crawl may read whole, beyond its samples. Safe for many threads.
class ReadBudget {
 public:
  explicit ReadBudget(std::uint64_t bytes) : left_(static_cast<std::int64_t>(bytes)) {}

  // While plenty is left, a small file is read whole at once, which saves opening it twice.
  [[nodiscard]] bool can_spare(std::uint64_t bytes) const { return bytes <= kSmallFile && left_ >= kPlenty; }
  [[nodiscard]] bool covers(std::uint64_t bytes) const { return static_cast<std::int64_t>(bytes) <= left_; }
  void Spend(std::uint64_t bytes) { left_ -= static_cast<std::int64_t>(bytes); }

 private:
  static constexpr std::uint64_t kSmallFile = 1 << 20;
  static constexpr std::int64_t kPlenty = 256 << 20;

  std::atomic<std::int64_t> left_;
};

}  // namespace limno::crawl
