#include "classify/json/wide_json.h"

#include "classify/csv/text_source.h"
#include "classify/json/json_notes.h"
#include "objects/memory_store.h"

namespace limno::classify {

bool OpensWideJson(std::string_view opening) {
  if (!opening.starts_with("\xFF\xFE") && !opening.starts_with("\xFE\xFF")) return false;
  const std::size_t first = opening.find_first_not_of(std::string_view("\0 \t\r\n", 5), 2);
  return first != std::string_view::npos && (opening[first] == '{' || opening[first] == '[');
}

Result<std::optional<Sample>> ClassifyWideJson(const Classifier& json, objects::Content& content,
                                               const SampleLimits& limits) {
  csv::TextSource source = TRY(csv::TextSource::Open(content));
  if (source.wide_encoding().empty()) return std::nullopt;
  const std::string_view text = TRY(source.Peek(limits.bytes + limits.record_bytes)).bytes;
  objects::Content converted(content.name(), text.size(), objects::ReaderOf(std::string(text)));
  std::optional<Sample> sample =
      TRY(json.Classify(converted, {.bytes = limits.bytes, .record_bytes = limits.record_bytes, .tail_bytes = 0}));
  if (!sample) return std::nullopt;

  Classification classification = *sample->classification;
  classification.compression = content.compression();
  classification.notes.push_back(NotUtf8());
  sample->classification = std::make_shared<const Classification>(std::move(classification));
  sample->details.emplace_back(source.wide_encoding());
  sample->is_partial = !limits.full_scan && sample->is_partial;
  sample->records = sample->records * source.EstimatedBytesLeft() / text.size();
  return sample;
}

}  // namespace limno::classify
