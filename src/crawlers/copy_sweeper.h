#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string_view>
#include <thread>

#include "glue/client/client.h"

namespace limno::crawlers {

// Deletes, for a server, the clean copies that no table is served from any more.
class CopySweeper {
 public:
  // `catalog` must outlive it.
  CopySweeper(glue::Client& catalog, std::function<void(std::string_view)> log);

  // Says that a table was dropped.
  void Wake();

 private:
  void Loop(const std::stop_token& stop);

  glue::Client& catalog_;
  std::function<void(std::string_view)> log_;
  std::mutex mutex_;
  std::condition_variable_any woken_;
  bool is_woken_ = false;
  std::jthread loop_;
};

}  // namespace limno::crawlers
