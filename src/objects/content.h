#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "objects/compression.h"
#include "objects/object_store.h"

namespace limno::objects {

// One object's bytes as classifiers see them: unpacked on demand, and fetched once however many classifiers look.
// Every view that it returns is followed by kPadding readable bytes, for parsers that read whole vectors.
class Content : private PackedInput {
 public:
  static constexpr std::size_t kPadding = 64;

  Content(std::string name, std::uint64_t stored_size, std::unique_ptr<ObjectReader> reader);
  ~Content() override;

  // Only a hint for what to try first: formats are told from bytes.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t stored_size() const { return stored_size_; }

  // The next `count` unpacked bytes, or fewer if the file ends first. Valid until the next Peek or Rewind.
  // The result depends on the file's bytes alone, never on how much an earlier caller asked for.
  Result<std::string_view> Peek(std::size_t count);

  // Moves past peeked bytes and lets them go, so that a whole file can be scanned in bounded memory.
  void Consume(std::size_t count);
  void Rewind();

  // These two are known after the first Peek.
  [[nodiscard]] Compression compression() const { return compression_.value_or(Compression::kNone); }
  // Exact for a plain file and once the end was reached; otherwise scaled from what was unpacked so far.
  [[nodiscard]] std::uint64_t EstimatedSize() const;

  // The last `count` stored bytes, or all if there are fewer. Valid until the next Tail, Peek or Rewind.
  Result<std::string_view> Tail(std::size_t count);

  ObjectReader& reader() { return *reader_; }

 private:
  // Bytes with padding behind them, grown without being cleared.
  class Buffer {
   public:
    [[nodiscard]] std::string_view view() const { return {bytes_.get(), size_}; }
    [[nodiscard]] std::size_t size() const { return size_; }
    std::span<char> Room(std::size_t count);
    void Grow(std::size_t count);
    void DropFront(std::size_t count);

   private:
    std::unique_ptr<char[]> bytes_;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
  };

  Result<> Start();
  Result<> Fetch(Buffer& into, std::size_t count);
  Result<> Unpack(std::size_t count);
  Result<std::string_view> Next() override;

  std::string name_;
  std::uint64_t stored_size_;
  std::unique_ptr<ObjectReader> reader_;
  std::optional<Compression> compression_;
  std::unique_ptr<Decompressor> decompressor_;
  std::optional<Error> unpack_error_;  // What lies behind the window.

  Buffer window_;                   // Unpacked bytes from `window_start_` on.
  std::uint64_t window_start_ = 0;  // Both count unpacked bytes from the start of the file.
  std::uint64_t position_ = 0;
  bool at_end_ = false;

  Buffer packed_;
  bool packed_is_new_ = false;
  std::uint64_t fetched_ = 0;  // Stored bytes from the start.
  Buffer tail_;
};

}  // namespace limno::objects
