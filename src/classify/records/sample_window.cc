#include "classify/records/sample_window.h"

#include <algorithm>

#include "base/text.h"

namespace limno::classify {
namespace {

constexpr std::size_t kOpeningBytes = 4 << 10;
constexpr std::size_t kStep = 256 << 10;

}  // namespace

Result<std::string_view> PeekOpening(objects::Content& content) {
  const std::string_view opening = TRY(content.Peek(kOpeningBytes));
  return opening.substr(opening.starts_with(kUtf8Bom) ? kUtf8Bom.size() : 0);
}

Result<bool> SampleWindow::Grow() {
  if (reaches_end_) return false;
  if (rest_.size() > limits_.record_bytes) {
    return Fail(ErrorKind::kLimitExceeded, "a record is larger than {}", HumanBytes(limits_.record_bytes))
        .Fix("write smaller records, or name the records inside it with a custom classifier");
  }
  std::size_t passed = view_.size() - rest_.size();
  // The sample itself stays in memory, in case another classifier needs it.
  if (passed > limits_.bytes) {
    LineNumber();
    content_.Consume(passed);
    consumed_ += passed;
    passed = counted_ = 0;
  }
  const std::size_t step = offset() + rest_.size() == 0 ? kOpeningBytes : std::max(kStep, 3 * (passed + rest_.size()));
  const std::size_t wanted = passed + std::min(rest_.size() + step, limits_.record_bytes + 1);
  const std::size_t before = rest_.size();
  view_ = TRY(content_.Peek(wanted));
  rest_ = view_.substr(passed);
  reaches_end_ = view_.size() < wanted;
  return rest_.size() > before;
}

Result<bool> SampleWindow::Need(std::size_t count) {
  while (rest_.size() < count) {
    if (!TRY(Grow())) return false;
  }
  return true;
}

Result<> SampleWindow::SkipBom() {
  TRY(Need(kUtf8Bom.size()));
  if (rest_.starts_with(kUtf8Bom)) Advance(kUtf8Bom.size());
  return {};
}

Result<std::string_view> SampleWindow::PeekLine() {
  for (std::size_t searched = 0;;) {
    if (const std::size_t end = rest_.find('\n', searched); end != std::string_view::npos) {
      return rest_.substr(0, end + 1);
    }
    searched = rest_.size();
    if (!TRY(Grow())) return rest_;
  }
}

std::uint64_t SampleWindow::LineNumber() {
  const std::size_t passed = view_.size() - rest_.size();
  line_ += static_cast<std::uint64_t>(std::ranges::count(view_.substr(counted_, passed - counted_), '\n'));
  counted_ = passed;
  return line_;
}

Result<std::string_view> SampleWindow::TailLines() {
  if (content_.compression() != objects::Compression::kNone || offset() >= content_.stored_size()) return "";
  // One byte more shows whether the slice starts with a line.
  std::string_view tail =
      TRY(content_.Tail(std::min<std::uint64_t>(limits_.tail_bytes, content_.stored_size() - offset()) + 1));
  TakeLine(tail);
  return tail;
}

std::string_view TakeLine(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

}  // namespace limno::classify
