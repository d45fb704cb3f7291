#include "classify/csv/sampler.h"

#include <algorithm>

#include "base/text.h"

namespace limno::classify::csv {
namespace {

constexpr std::size_t kStep = 64 << 10;
constexpr std::uint64_t kAllRecords = UINT64_MAX;

// For when a record is still open at the limit. Its quote is then taken to be unclosed, and whole lines are read.
Result<Text> WholeLines(Text text, const SampleLimits& limits) {
  const std::size_t end = text.bytes.find_last_of("\r\n");
  if (end == std::string_view::npos) {
    return Fail(ErrorKind::kLimitExceeded, "a line is longer than {}", HumanBytes(limits.record_bytes))
        .Fix("check that the file is delimited text with line breaks, or exclude it");
  }
  return Text{text.bytes.substr(0, end + 1), true};
}

std::size_t CountRecords(Text text, const Syntax& syntax, std::size_t enough) {
  std::size_t count = 0;
  Scanner scanner(text, syntax);
  for (Record record; count < enough && scanner.Next(record);) {
    count += record.text.empty() || record.text.starts_with('#') ? 0 : 1;
  }
  return count;
}

// Drops the cut-off record that a slice from the end starts with. A line starts a record if the quotes after it pair
// up.
std::string_view FromFirstRecord(std::string_view tail, const Syntax& syntax) {
  std::size_t first_line = tail.size();
  std::size_t first_record = 0;
  bool quoted = false;
  for (std::size_t at = tail.size(); at-- > 1;) {
    const char before = tail[at - 1];
    if (tail[at] == syntax.quote && before != syntax.escape) quoted = !quoted;
    if (before != '\n' && (before != '\r' || tail[at] == '\n')) continue;
    if (at > 1 && syntax.escape != '\0' && tail[at - 2] == syntax.escape) continue;
    first_line = at;
    if (!quoted) first_record = at;
  }
  return tail.substr(first_record > 0 ? first_record : first_line);
}

// Returns whether it reached the end of the file.
Result<bool> ReadOn(TextSource& source, const SampleLimits& limits, Body& body, bool to_end) {
  const std::uint64_t most_unpacked = MostUnpacked(source.content(), limits);
  for (std::size_t step = kStep;;) {
    const Text text = TRY(source.Peek(step));
    std::size_t taken = body.Read(text, to_end || text.is_last ? kAllRecords : limits.records);
    if (text.is_last) {
      source.Consume(taken);
      return true;
    }
    if (taken == 0 && step >= limits.record_bytes) taken = body.Read(TRY(WholeLines(text, limits)), kAllRecords);
    step = taken == 0 ? std::min(4 * step, limits.record_bytes) : kStep;
    source.Consume(taken);
    if (!to_end && (body.records() >= limits.records || source.consumed() >= limits.bytes) && taken > 0) return false;
    if (source.consumed() > most_unpacked) {
      return Fail(ErrorKind::kLimitExceeded, "the file unpacks to more than {} times its size", kMaxUnpackedRatio)
          .Fix("crawl without a full scan, or exclude the file");
    }
  }
}

}  // namespace

Result<Text> PeekHead(TextSource& source, const Options& options, const SampleLimits& limits) {
  constexpr std::size_t kFewRecords = 4;
  for (std::size_t size = kStep;; size = std::min(4 * size, limits.record_bytes)) {
    const Text head = TRY(source.Peek(size));
    if (head.is_last) return head;
    const std::size_t records = CountRecords(head, GuessSyntax(head, options), kFewRecords);
    if (records >= (size < limits.bytes ? kFewRecords : 2)) return head;
    if (size >= limits.record_bytes) return records > 0 ? head : WholeLines(head, limits);
  }
}

Result<SampledBody> SampleBody(TextSource& source, const Syntax& syntax, const Layout& layout,
                               const SampleLimits& limits) {
  source.Consume(layout.body_offset);
  Body body(layout, syntax);
  bool at_end = TRY(ReadOn(source, limits, body, limits.full_scan));
  const bool has_tail = source.content().compression() == objects::Compression::kNone && limits.tail_bytes > 0;
  if (!at_end && has_tail && source.EstimatedBytesLeft() <= limits.tail_bytes) {
    at_end = TRY(ReadOn(source, limits, body, true));
  }

  std::uint64_t bytes_read = source.consumed() - layout.body_offset;
  const std::uint64_t bytes = bytes_read + (at_end ? 0 : source.EstimatedBytesLeft());
  if (!at_end && has_tail) {
    body.SkipAhead();
    bytes_read += body.Read({FromFirstRecord(TRY(source.Tail(limits.tail_bytes)), syntax), true}, kAllRecords);
  }
  SampledBody sampled{std::move(body).Finish(at_end || has_tail)};
  sampled.is_partial = !at_end;
  if (sampled.records == 0) return sampled;
  sampled.record_size = bytes_read * source.unit_size() / sampled.records;
  if (!at_end) {
    const double share = static_cast<double>(bytes_read) / static_cast<double>(bytes);
    sampled.records = static_cast<std::uint64_t>(static_cast<double>(sampled.records) / share);
  }
  return sampled;
}

}  // namespace limno::classify::csv
