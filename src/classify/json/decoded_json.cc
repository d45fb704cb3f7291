#include "classify/json/decoded_json.h"

#include <algorithm>

#include "classify/csv/text_source.h"
#include "classify/json/json_notes.h"

namespace limno::classify {
namespace {

constexpr std::size_t kStep = 64 << 10;

// Moves on to the offset in the text, or to its end.
Result<> SkipTo(csv::TextSource& source, std::uint64_t offset) {
  while (source.consumed() < offset) {
    const csv::Text text = TRY(source.Peek(std::min<std::uint64_t>(kStep, offset - source.consumed())));
    source.Consume(text.bytes.size());
    if (text.is_last) break;
  }
  return {};
}

// A file's text in UTF-8, as an object. It is decoded as it is read, and from the start again to go back.
class DecodedObject final : public objects::ObjectReader {
 public:
  DecodedObject(objects::Content& content, csv::TextSource source) : content_(content), source_(std::move(source)) {}

  Result<> ReadAt(std::uint64_t offset, std::span<char> out) override {
    if (offset < source_.consumed()) source_ = TRY(csv::TextSource::Open(content_, source_.encoding()));
    TRY(SkipTo(source_, offset));
    const std::string_view text = TRY(source_.Peek(out.size())).bytes;
    if (text.size() < out.size()) return Fail(ErrorKind::kConflict, "the file changed while it was read");
    text.copy(out.data(), out.size());
    source_.Consume(text.size());
    return {};
  }

  [[nodiscard]] std::size_t cheap_read_size() const override { return kStep; }

 private:
  objects::Content& content_;
  csv::TextSource source_;
};

}  // namespace

bool OpensWideJson(std::string_view opening) {
  if (!opening.starts_with("\xFF\xFE") && !opening.starts_with("\xFE\xFF")) return false;
  const std::size_t first = opening.find_first_not_of(std::string_view("\0 \t\r\n", 5), 2);
  return first != std::string_view::npos && (opening[first] == '{' || opening[first] == '[');
}

Result<std::optional<Sample>> ClassifyDecodedJson(const Classifier& json, objects::Content& content,
                                                  const SampleLimits& limits, const std::string& encoding) {
  csv::TextSource source = TRY(csv::TextSource::Open(content, encoding));
  const std::string decoded_from = source.encoding();
  if (decoded_from.empty()) return std::nullopt;
  TRY(SkipTo(source, limits.full_scan ? csv::MostUnpacked(content, limits) : limits.bytes + 2 * limits.record_bytes));
  const std::uint64_t size = source.consumed();
  const std::uint64_t size_of_all = size + source.EstimatedBytesLeft();

  objects::Content decoded(content.name(), size, std::make_unique<DecodedObject>(content, std::move(source)));
  SampleLimits plain = limits;
  plain.tail_bytes = 0;
  plain.encoding.clear();
  std::optional<Sample> sample = TRY(json.Classify(decoded, plain));
  if (!sample) return std::nullopt;

  Classification classification = *sample->classification;
  classification.compression = content.compression();
  classification.notes.push_back(NotUtf8());
  SetParameter(classification.reading.settings, kEncodingSetting, decoded_from);
  sample->classification = std::make_shared<const Classification>(std::move(classification));
  sample->details.push_back(decoded_from);
  if (sample->is_partial) sample->records = sample->records * size_of_all / std::max<std::uint64_t>(size, 1);
  return sample;
}

}  // namespace limno::classify
