#pragma once

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/result.h>

#include <algorithm>

#include "classify/arrow/module/guarded_source.h"

namespace limno::classify {

// An object as one of Arrow's files. For one thread, inside GuardedSource::Run.
class ObjectFile final : public arrow::io::RandomAccessFile {
 public:
  explicit ObjectFile(GuardedSource& source) : source_(source), size_(static_cast<std::int64_t>(source.size())) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }
  arrow::Result<std::int64_t> GetSize() override { return size_; }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return position_; }

  arrow::Status Seek(std::int64_t position) override {
    if (position < 0 || position > size_) return arrow::Status::IOError("it refers to bytes past its end");
    position_ = position;
    return arrow::Status::OK();
  }

  arrow::Result<std::int64_t> Read(std::int64_t count, void* out) override {
    count = Available(count);
    source_.Read(position_, {static_cast<char*>(out), static_cast<std::size_t>(count)});
    position_ += count;
    return count;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t count) override {
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer, arrow::AllocateBuffer(Available(count)));
    ARROW_RETURN_NOT_OK(Read(count, buffer->mutable_data()));
    return buffer;
  }

 private:
  [[nodiscard]] std::int64_t Available(std::int64_t count) const {
    return std::clamp<std::int64_t>(count, 0, size_ - position_);
  }

  GuardedSource& source_;
  std::int64_t size_;
  std::int64_t position_ = 0;
};

}  // namespace limno::classify
