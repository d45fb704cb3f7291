#include "api/server/telemetry.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <thread>
#include <utility>

#include "base/clock.h"
#include "base/text.h"
#include "base/version.h"

namespace limno::api {

struct Log::State {
  std::mutex mutex;
  std::condition_variable changed;
  std::string pending;
  std::uint64_t dropped = 0;
  bool is_closed = false;
  bool is_drained = false;

  void Drain() {
    constexpr Millis kBatchTime = 20;
    for (std::unique_lock lock(mutex); !is_drained; lock.lock()) {
      changed.wait(lock, [this] { return !pending.empty() || is_closed; });
      std::string batch = std::exchange(pending, {});
      if (dropped > 0) batch += fmt::format("{} log lines were dropped\n", std::exchange(dropped, 0));
      is_drained = batch.empty();
      lock.unlock();
      for (std::string_view rest = batch; !rest.empty();) {
        const ssize_t written = write(STDERR_FILENO, rest.data(), rest.size());
        rest.remove_prefix(written < 0 ? rest.size() : static_cast<std::size_t>(written));
      }
      changed.notify_all();
      Sleep(kBatchTime);
    }
  }
};

// The thread is detached, since a write to a full pipe never returns.
Log::Log() : state_(std::make_shared<State>()) { std::thread(&State::Drain, state_).detach(); }

Log::~Log() {
  std::unique_lock lock(state_->mutex);
  state_->is_closed = true;
  state_->changed.notify_all();
  state_->changed.wait_for(lock, std::chrono::seconds(1), [this] { return state_->is_drained; });
}

void Log::Write(std::string_view line) {
  constexpr std::size_t kMaxPendingBytes = 4 << 20;
  const std::string text = fmt::format("{} {}\n", FormatTime(Now()), Printable(line));
  const std::scoped_lock lock(state_->mutex);
  if (state_->pending.size() > kMaxPendingBytes) {
    ++state_->dropped;
    return;
  }
  if (state_->pending.empty()) state_->changed.notify_all();
  state_->pending += text;
}

void Metrics::Record(std::string_view operation, int status, double seconds) {
  const std::scoped_lock lock(mutex_);
  Series& series = series_[operation];
  ++series.by_status[status];
  ++series.by_duration[static_cast<std::size_t>(std::ranges::lower_bound(kBounds, seconds) - kBounds.begin())];
  series.seconds += seconds;
}

std::string Metrics::Render() const {
  std::string counts = "# HELP limno_requests_total API requests.\n# TYPE limno_requests_total counter\n";
  std::string times =
      "# HELP limno_request_duration_seconds Time to answer.\n# TYPE limno_request_duration_seconds histogram\n";
  const std::scoped_lock lock(mutex_);
  for (const auto& [operation, series] : series_) {
    for (const auto& [status, count] : series.by_status) {
      counts += fmt::format("limno_requests_total{{operation=\"{}\",status=\"{}\"}} {}\n", operation, status, count);
    }
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < series.by_duration.size(); ++i) {
      times += fmt::format("limno_request_duration_seconds_bucket{{operation=\"{}\",le=\"{}\"}} {}\n", operation,
                           i < kBounds.size() ? fmt::to_string(kBounds[i]) : "+Inf", total += series.by_duration[i]);
    }
    times += fmt::format(
        "limno_request_duration_seconds_sum{{operation=\"{0}\"}} "
        "{1}\nlimno_request_duration_seconds_count{{operation=\"{0}\"}} {2}\n",
        operation, series.seconds, total);
  }
  return fmt::format(
      "# HELP limno_build_info The version.\n# TYPE limno_build_info gauge\nlimno_build_info{{version=\"{}\"}} 1\n{}{}",
      kVersion, counts, times);
}

}  // namespace limno::api
