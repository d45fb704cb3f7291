#pragma once

#include <chrono>
#include <functional>

#include "catalog/store.h"

// Writers take turns, so long work takes many short turns.
namespace limno::catalog {

// One turn at the write lock.
class Turn {
 public:
  [[nodiscard]] bool is_over() const { return std::chrono::steady_clock::now() >= end_; }

  // Between two turns. Writers of other processes ask for the lock every millisecond, and get it now.
  static void LetOthersWrite();

 private:
  static constexpr std::chrono::milliseconds kLength{15};

  std::chrono::steady_clock::time_point end_ = std::chrono::steady_clock::now() + kLength;
};

// Does a little of some work, and returns whether there is more.
using Step = std::function<Result<bool>(Transaction&)>;

// Takes steps for one turn, and returns whether there are more.
Result<bool> TakeTurn(Store& store, const Step& step);

// Takes all steps. Each is atomic; if one fails, those of earlier turns stay done.
Result<> InShortTransactions(Store& store, const Step& step);

}  // namespace limno::catalog
