#pragma once

#include <string>

#include "support/results.h"
#include "support/samples.h"

namespace limno {

using namespace classify;
using namespace objects;

// The columns, then each note's code: "n:bigint !unsigned_integer".
inline std::string Described(const Classification& classification) {
  std::string text = ColumnsText(classification.columns);
  for (const Note& note : classification.notes) text += " !" + note.code;
  return text;
}

inline Sample MustClassify(const Classifier& classifier, std::string bytes) {
  return Must(ClassifyBytes(classifier, std::move(bytes))).value();
}

// Adds up what is read of some bytes.
class CountingReader final : public ObjectReader {
 public:
  explicit CountingReader(std::string_view bytes) : bytes_(bytes) {}

  Result<> ReadAt(std::uint64_t offset, std::span<char> out) override {
    ++reads;
    bytes_read += bytes_.copy(out.data(), out.size(), offset);
    return {};
  }
  [[nodiscard]] std::size_t cheap_read_size() const override { return 4096; }

  int reads = 0;
  std::size_t bytes_read = 0;

 private:
  std::string_view bytes_;
};

struct CountedFile {
  CountedFile(const std::string& name, std::string_view bytes)
      : content(name, bytes.size(), std::make_unique<CountingReader>(bytes)) {}
  const CountingReader& reader() { return static_cast<const CountingReader&>(content.reader()); }

  Content content;
};

}  // namespace limno
