#include "base/work_queue.h"

namespace limno {

void WorkQueue::Add(Task task) {
  const std::scoped_lock lock(mutex_);
  tasks_.push_back(std::move(task));
  // Threads start only when there is work for them, which keeps a tiny job quick.
  const std::size_t threads = threads_.size() + 1;
  if (running_ > 0 && threads < max_threads_ && threads < running_ + tasks_.size())
    threads_.emplace_back([this] { Work(); });
  changed_.notify_one();
}

void WorkQueue::Work() {
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [this] { return running_ == 0 || (!tasks_.empty() && !error_); });
    if (tasks_.empty() || error_) return changed_.notify_all();
    Task task = std::move(tasks_.back());
    tasks_.pop_back();
    ++running_;
    lock.unlock();
    Result<> done = std::exchange(task, nullptr)();
    lock.lock();
    --running_;
    if (!done && !error_) error_ = std::move(done).error();
  }
}

Result<> WorkQueue::Finish() {
  Work();
  threads_.clear();
  if (error_) return std::unexpected(*error_);
  return {};
}

}  // namespace limno
