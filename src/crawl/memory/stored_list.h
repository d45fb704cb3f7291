#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "catalog/store.h"

// A list of records, of any length, that is replaced whole.
//
// It is cut into chunks where its content says so, and a head row names them. A new list therefore shares most chunks
// with the old one, its own can be written ahead in any number of transactions, and one small write makes it current.
namespace limno::crawl {

// A list as it was when it was opened.
class StoredList {
 public:
  // The keys of its rows start with `prefix`, and are text from there on.
  static Result<StoredList> Open(catalog::Transaction& store, std::string prefix, std::string_view name);

  [[nodiscard]] bool exists() const { return head_.has_value(); }

  // In order, for as long as `visit` returns true. `store` is the transaction that opened it.
  Result<> Visit(catalog::Transaction& store, const std::function<Result<bool>(std::string_view)>& visit) const;

 private:
  friend class ListUpdate;

  struct Chunk {
    std::uint64_t generation = 0;  // Of the list that first had it. A chunk that has left a list never returns.
    std::uint64_t hash = 0;
    bool operator==(const Chunk&) const = default;
  };

  [[nodiscard]] std::string KeyOf(const Chunk& chunk) const;
  [[nodiscard]] std::string ChunksFrom(std::uint64_t generation) const;
  [[nodiscard]] std::string_view tail() const;

  std::string head_key_;
  std::string chunk_prefix_;
  std::optional<std::string> head_;
  std::uint64_t generation_ = 0;
  std::vector<Chunk> chunks_;
  std::size_t tail_size_ = 0;  // What follows the last chunk lies at the end of the head.
};

// The list that is to replace one.
class ListUpdate {
 public:
  explicit ListUpdate(StoredList seen);

  void Add(std::string_view record);

  [[nodiscard]] bool is_first() const { return !seen_.exists(); }
  [[nodiscard]] bool changes_anything() const;
  [[nodiscard]] std::size_t unwritten_bytes() const { return unwritten_bytes_; }
  // If so, its chunks are to be written ahead, and Commit leaves the unused ones to the caller.
  [[nodiscard]] bool is_large() const;

  // Writes one chunk, and returns whether there are more.
  Result<bool> WriteAhead(catalog::Transaction& store);
  // False if someone else has replaced or erased the list since it was opened.
  [[nodiscard]] Result<bool> CanCommit(catalog::Transaction& store) const;
  Result<> Commit(catalog::Transaction& store);
  // After Commit: the keys of the chunks that no list will name again, those of killed writers too.
  [[nodiscard]] Result<std::vector<std::string>> FindUnusedChunks(catalog::Transaction& store) const;

 private:
  void CutChunks();

  StoredList seen_;
  std::unordered_map<std::uint64_t, std::uint64_t> generation_of_;  // By hash.
  std::vector<StoredList::Chunk> chunks_;
  std::string tail_;
  std::vector<std::pair<std::string, std::string>> unwritten_;
  std::size_t unwritten_bytes_ = 0;
  std::string first_written_;
};

// The error for a record that makes no sense.
Failure DamagedMemory();

}  // namespace limno::crawl
