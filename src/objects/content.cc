#include "objects/content.h"

#include <algorithm>
#include <cstring>

namespace limno::objects {

std::span<char> Content::Buffer::Room(std::size_t count) {
  if (size_ + count > capacity_ || !bytes_) {
    capacity_ = std::max(size_ + count, 2 * size_);
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_ + kPadding);
    view().copy(larger.get(), size_);
    bytes_ = std::move(larger);
  }
  return {bytes_.get() + size_, count};
}

void Content::Buffer::Grow(std::size_t count) {
  size_ += count;
  std::memset(bytes_.get() + size_, 0, kPadding);
}

void Content::Buffer::DropFront(std::size_t count) {
  if (count == 0) return;
  size_ -= count;
  std::memmove(bytes_.get(), bytes_.get() + count, size_);
}

Content::Content(std::string name, std::uint64_t stored_size, std::unique_ptr<ObjectReader> reader)
    : name_(std::move(name)), stored_size_(stored_size), reader_(std::move(reader)) {}

Content::~Content() = default;

Result<std::string_view> Content::Peek(std::size_t count) {
  if (!compression_) TRY(Start());
  const auto available = [this] { return window_start_ + window_.size() - position_; };
  if (available() < count && !at_end_) {
    window_.DropFront(position_ - window_start_);
    window_start_ = position_;
    TRY(decompressor_ ? Unpack(count) : Fetch(window_, count - available()));
    if (!decompressor_) at_end_ = fetched_ == stored_size_;
  }
  return window_.view().substr(position_ - window_start_, count);
}

void Content::Consume(std::size_t count) { position_ += count; }

void Content::Rewind() {
  position_ = 0;
  if (window_start_ == 0) return;
  compression_.reset();
  decompressor_.reset();
  unpack_error_.reset();
  window_ = {};
  window_start_ = fetched_ = 0;
}

std::uint64_t Content::EstimatedSize() const {
  if (!decompressor_) return stored_size_;
  const std::uint64_t unpacked = window_start_ + window_.size();
  const std::uint64_t used = fetched_ - decompressor_->pending_input();
  if (at_end_ || used == 0) return unpacked;
  return static_cast<std::uint64_t>(static_cast<double>(unpacked) / static_cast<double>(used) *
                                    static_cast<double>(stored_size_));
}

Result<std::string_view> Content::Tail(std::size_t count) {
  count = std::min<std::uint64_t>(count, stored_size_);
  if (compression_ == Compression::kNone && at_end_ && window_.size() >= count) {
    return window_.view().substr(window_.size() - count);
  }
  if (tail_.size() < count || count == 0) {
    const std::size_t size = std::min<std::uint64_t>(std::max(count, reader_->cheap_read_size()), stored_size_);
    tail_ = {};
    TRY(reader_->ReadAt(stored_size_ - size, tail_.Room(size)));
    tail_.Grow(size);
  }
  return tail_.view().substr(tail_.size() - count);
}

Result<> Content::Start() {
  TRY(Fetch(window_, 1));
  compression_ = DetectCompression(window_.view(), stored_size_);
  at_end_ = compression_ == Compression::kNone && fetched_ == stored_size_;
  if (compression_ == Compression::kNone) return {};
  packed_ = std::exchange(window_, {});
  packed_is_new_ = true;
  decompressor_ = MakeDecompressor(*compression_, *this);
  return {};
}

Result<> Content::Fetch(Buffer& into, std::size_t count) {
  count = std::min<std::uint64_t>(std::max(count, reader_->cheap_read_size()), stored_size_ - fetched_);
  const std::span<char> room = into.Room(count);
  if (tail_.size() == stored_size_) {
    tail_.view().copy(room.data(), count, fetched_);
  } else if (count > 0) {
    TRY(reader_->ReadAt(fetched_, room));
  }
  into.Grow(count);
  fetched_ += count;
  return {};
}

Result<> Content::Unpack(std::size_t count) {
  constexpr std::size_t kLeastStep = 64 << 10;
  while (window_.size() < count && !at_end_) {
    if (unpack_error_) return std::unexpected(*unpack_error_);
    // Doubling, so that a caller may ask for far more than the file holds.
    const auto size =
        decompressor_->Read(window_.Room(std::max(kLeastStep, std::min(window_.size(), count - window_.size()))));
    if (!size) unpack_error_ = size.error();
    window_.Grow(size.value_or(0));
    at_end_ = size == 0U;
  }
  return {};
}

Result<std::string_view> Content::Next() {
  constexpr std::uint64_t kLargestStep = 4 << 20;
  if (!std::exchange(packed_is_new_, false)) {
    packed_.DropFront(packed_.size());
    TRY(Fetch(packed_, std::min(fetched_, kLargestStep)));
  }
  return packed_.view();
}

}  // namespace limno::objects
