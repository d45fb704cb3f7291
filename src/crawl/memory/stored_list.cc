#include "crawl/memory/stored_list.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "base/bytes.h"
#include "base/digest.h"
#include "catalog/document.h"
#include "catalog/paging.h"
#include "catalog/table_notes.h"

namespace limno::crawl {
namespace {

constexpr catalog::Shelf kShelf = catalog::TableNotes::kShelf;
constexpr std::size_t kHashBytes = 8;

constexpr std::size_t kMinChunkBytes = 16 << 10;
constexpr std::size_t kMeanExtraBytes = 32 << 10;
constexpr std::size_t kMaxChunkBytes = 256 << 10;
constexpr std::size_t kMaxSmallChunks = 16;
constexpr std::size_t kChunksARead = 32;

// Visits the whole records at the start of `bytes`, and removes them. Returns whether to go on.
Result<bool> TakeRecords(std::string& bytes, const std::function<Result<bool>(std::string_view)>& visit) {
  std::string_view rest = bytes;
  while (!rest.empty()) {
    ByteReader in(rest);
    const std::string_view record = in.Sized();
    if (!in.ok()) break;
    if (!TRY(visit(record))) return false;
    rest = in.rest();
  }
  bytes.erase(0, bytes.size() - rest.size());
  return true;
}

}  // namespace

Failure DamagedMemory() { return catalog::DamagedCatalog("the memory of a crawl"); }

Result<StoredList> StoredList::Open(catalog::Transaction& store, std::string prefix, std::string_view name) {
  StoredList list;
  // Chunks sort before their head, so that an import which is cut off leaves no head without them.
  list.chunk_prefix_ = fmt::format("{}chunk {} ", prefix, name);
  list.head_key_ = std::move(prefix.append(name));
  list.head_ = TRY(store.Get(kShelf, list.head_key_));
  if (!list.head_) return list;

  ByteReader in(*list.head_);
  const std::string_view checksum = in.Bytes(kHashBytes);
  if (checksum != SortableBytes(Hash(in.rest()))) return DamagedMemory();
  list.generation_ = in.Varint();
  for (std::uint64_t count = in.Varint(); count > 0 && in.ok(); --count) {
    list.chunks_.push_back({.generation = in.Varint(), .hash = in.Varint()});
  }
  if (!in.ok()) return DamagedMemory();
  list.tail_size_ = in.rest().size();
  return list;
}

std::string StoredList::ChunksFrom(std::uint64_t generation) const {
  return fmt::format("{}{:016x}", chunk_prefix_, generation);
}

std::string StoredList::KeyOf(const Chunk& chunk) const {
  return fmt::format("{} {:016x}", ChunksFrom(chunk.generation), chunk.hash);
}

std::string_view StoredList::tail() const {
  return head_ ? std::string_view(*head_).substr(head_->size() - tail_size_) : std::string_view();
}

Result<> StoredList::Visit(catalog::Transaction& store,
                           const std::function<Result<bool>(std::string_view)>& visit) const {
  std::string bytes;
  // Some readers want the first record alone.
  for (std::size_t next = 0, count = 1; next < chunks_.size(); next += std::exchange(count, kChunksARead)) {
    const auto wanted = std::span(chunks_).subspan(next, std::min(count, chunks_.size() - next));
    std::vector<std::string> keys;
    for (const Chunk& chunk : wanted) keys.push_back(KeyOf(chunk));
    std::size_t found = 0;
    TRY(store.GetMany(kShelf, keys, [&](std::string_view, std::string_view chunk) -> Result<bool> {
      if (Hash(chunk) != wanted[found++].hash) return DamagedMemory();
      bytes += chunk;
      return true;
    }));
    if (found < wanted.size()) return DamagedMemory();
    if (!TRY(TakeRecords(bytes, visit))) return {};
  }
  bytes += tail();
  if (TRY(TakeRecords(bytes, visit)) && !bytes.empty()) return DamagedMemory();
  return {};
}

ListUpdate::ListUpdate(StoredList seen) : seen_(std::move(seen)) {
  for (const StoredList::Chunk& chunk : seen_.chunks_) generation_of_.emplace(chunk.hash, chunk.generation);
}

void ListUpdate::Add(std::string_view record) {
  AppendSized(tail_, record);
  if (tail_.size() < kMinChunkBytes) return;
  const bool ends_chunk = Hash(record) % kMeanExtraBytes < record.size();
  if (ends_chunk || tail_.size() >= kMaxChunkBytes) CutChunks();
}

void ListUpdate::CutChunks() {
  for (std::size_t start = 0; start < tail_.size(); start += kMaxChunkBytes) {
    const std::string_view bytes = std::string_view(tail_).substr(start, kMaxChunkBytes);
    const auto [known, is_new] = generation_of_.try_emplace(Hash(bytes), seen_.generation_ + 1);
    chunks_.push_back({.generation = known->second, .hash = known->first});
    if (!is_new) continue;
    unwritten_.emplace_back(seen_.KeyOf(chunks_.back()), bytes);
    unwritten_bytes_ += bytes.size();
  }
  tail_.clear();
}

bool ListUpdate::changes_anything() const { return chunks_ != seen_.chunks_ || tail_ != seen_.tail(); }

bool ListUpdate::is_large() const {
  return changes_anything() && std::max(chunks_.size(), seen_.chunks_.size()) > kMaxSmallChunks;
}

Result<bool> ListUpdate::WriteAhead(catalog::Transaction& store) {
  if (unwritten_.empty()) return false;
  const auto& [key, bytes] = unwritten_.back();
  TRY(store.Put(kShelf, key, bytes));
  if (first_written_.empty()) first_written_ = key;
  unwritten_bytes_ -= bytes.size();
  unwritten_.pop_back();
  return !unwritten_.empty();
}

Result<bool> ListUpdate::CanCommit(catalog::Transaction& store) const {
  if (TRY(store.Get(kShelf, seen_.head_key_)) != seen_.head_) return false;
  // Dropping a table erases all its rows at once, so one that was written ahead vouches for the others.
  return first_written_.empty() || TRY(store.Get(kShelf, first_written_)).has_value();
}

Result<> ListUpdate::Commit(catalog::Transaction& store) {
  if (!changes_anything()) return {};
  for (const auto& [key, bytes] : unwritten_) TRY(store.Put(kShelf, key, bytes));

  std::string head;
  AppendVarint(head, seen_.generation_ + 1);
  AppendVarint(head, chunks_.size());
  for (const StoredList::Chunk& chunk : chunks_) {
    AppendVarint(head, chunk.generation);
    AppendVarint(head, chunk.hash);
  }
  head += tail_;
  TRY(store.Put(kShelf, seen_.head_key_, SortableBytes(Hash(head)) + head));

  if (is_large() || (chunks_.empty() && seen_.chunks_.empty())) return {};
  return store.EraseMany(kShelf, TRY(FindUnusedChunks(store)));
}

Result<std::vector<std::string>> ListUpdate::FindUnusedChunks(catalog::Transaction& store) const {
  std::unordered_set<std::string> used;
  for (const StoredList::Chunk& chunk : chunks_) used.insert(seen_.KeyOf(chunk));
  // Those of later generations belong to writers who started from this list.
  const catalog::KeyRange settled{.from = seen_.chunk_prefix_, .end = seen_.ChunksFrom(seen_.generation_ + 2)};
  std::vector<std::string> unused;
  TRY(catalog::ForEachRow(store, kShelf, settled, [&](std::string_view key, std::string_view) -> Result<> {
    if (!used.contains(std::string(key))) unused.emplace_back(key);
    return {};
  }));
  return unused;
}

}  // namespace limno::crawl
