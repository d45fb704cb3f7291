#include "crawl/scan/verdict.h"

#include <mutex>

#include "base/bytes.h"
#include "base/digest.h"

namespace limno::crawl {

namespace {

constexpr std::uint8_t kPartialBit = 0x40;  // Beside the status.

}  // namespace

std::string Encode(const Verdict& verdict) {
  std::string bytes(1, static_cast<char>(std::to_underlying(verdict.status) | (verdict.is_partial ? kPartialBit : 0)));
  AppendSized(bytes, verdict.reason);
  AppendSized(bytes, verdict.remedy);
  return bytes + Encode(verdict.classification);
}

const Verdict* Verdicts::Intern(Verdict verdict) {
  const std::uint64_t id = verdict.id = Hash(Encode(verdict));
  if (const Verdict* known = Find(id)) return known;
  const std::unique_lock lock(mutex_);
  return &by_id_.try_emplace(id, std::move(verdict)).first->second;
}

const Verdict* Verdicts::Intern(Status status, std::string_view reason, std::string_view remedy) {
  return Intern({.status = status, .reason = std::string(reason), .remedy = std::string(remedy)});
}

const Verdict* Verdicts::InternEncoded(std::string_view bytes) {
  ByteReader in(bytes);
  const std::uint8_t first = in.Byte();
  Verdict verdict{.status = static_cast<Status>(first & ~kPartialBit),
                  .reason = std::string(in.Sized()),
                  .remedy = std::string(in.Sized()),
                  .is_partial = (first & kPartialBit) != 0};
  auto classification = classify::DecodeClassification(in.rest());
  if (!classification || verdict.status > Status::kUnfinished) return nullptr;
  verdict.classification = *std::move(classification);
  return Intern(std::move(verdict));
}

const Verdict* Verdicts::Find(std::uint64_t id) const {
  const std::shared_lock lock(mutex_);
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : &found->second;
}

}  // namespace limno::crawl
