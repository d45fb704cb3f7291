#include "classify/xml/xml_events.h"

#include <expat.h>
#include <iconv.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/handle.h"
#include "base/text.h"
#include "classify/records/shape.h"

namespace limno::classify {
namespace {

// Small, since expat copies what it is fed, and each further document starts afresh.
constexpr std::size_t kChunk = 4 << 10;
constexpr std::int64_t kFreeExpansion = 1 << 20;
constexpr std::int64_t kMaxExpansionRatio = 10;

Failure TooMuchExpansion() {
  return Fail(ErrorKind::kLimitExceeded, "the XML's entities or defaults expand to many times the size of the file")
      .Fix("write the file without them, or exclude it");
}

// For an encoding that expat lacks. Only names are kept, so a byte that is no character by itself may be any.
int MapBytes(void* /*data*/, const char* name, XML_Encoding* encoding) {
  std::ranges::iota(encoding->map, 0);
  const iconv_t converter = iconv_open("UTF-32LE", name);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return XML_STATUS_OK;
  for (int& character : std::span(encoding->map).subspan(0x80)) {
    auto byte = static_cast<char>(character);
    char* in = &byte;
    auto* out = reinterpret_cast<char*>(&character);
    std::size_t in_left = 1;
    std::size_t out_left = sizeof character;
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv(converter, nullptr, nullptr, &out, &out_left);  // Some encodings wait to see whether an accent follows.
  }
  iconv_close(converter);
  return XML_STATUS_OK;
}

class XmlReader {
 public:
  XmlReader(SampleWindow& window, XmlListener& listener) : window_(window), listener_(listener) {}

  Result<XmlFault> Read() {
    TRY(window_.SkipBom());
    while (TRY(window_.Need(1)) && IsSpace(window_.rest().front()) && !window_.Suffices(0)) window_.Advance(1);
    while (true) {
      const std::uint64_t first_line = window_.LineNumber();
      const XML_Error error = TRY(ReadDocument());
      if (error == XML_ERROR_NONE) return XmlFault{};
      if (error == XML_ERROR_AMPLIFICATION_LIMIT_BREACH) return TooMuchExpansion();
      if (error != XML_ERROR_JUNK_AFTER_DOC_ELEMENT || !window_.rest().starts_with('<') || declares_entities_) {
        return XmlFault{.line = first_line + XML_GetCurrentLineNumber(parser_.get()) - 1,
                        .cause = XML_ErrorString(error),
                        .after_root = depth_ == 0};
      }
      if (listener_.HasEnough(window_)) return XmlFault{};
    }
  }

 private:
  static XmlReader& Of(void* reader) { return *static_cast<XmlReader*>(reader); }

  void Restart() {
    XML_Parser parser = parser_.get();
    XML_ParserReset(parser, nullptr);
    XML_SetUserData(parser, this);
    XML_SetUnknownEncodingHandler(parser, MapBytes, nullptr);
    XML_SetElementHandler(
        parser, [](void* self, const char* name, const char** pairs) { Of(self).Open(name, pairs); },
        [](void* self, const char* /*name*/) { Of(self).Close(); });
    XML_SetCharacterDataHandler(
        parser, [](void* self, const char* text, int size) { Of(self).Text({text, static_cast<std::size_t>(size)}); });
    XML_SetStartDoctypeDeclHandler(parser, [](void* self, const char*, const char*, const char*, int has_subset) {
      Of(self).declares_entities_ |= has_subset != 0;
    });
  }

  // The window follows expat's own position, so that it stands at the error if there is one.
  Result<XML_Error> ReadDocument() {
    Restart();
    const std::uint64_t start = window_.offset();
    for (std::uint64_t fed = 0;;) {
      const std::size_t pending = start + fed - window_.offset();
      const bool is_last = !TRY(window_.Need(pending + 1));
      const std::string_view chunk = window_.rest().substr(pending, kChunk);
      fed += chunk.size();
      allowance_ += kMaxExpansionRatio * static_cast<std::int64_t>(chunk.size());
      const XML_Status status =
          XML_Parse(parser_.get(), chunk.begin(), static_cast<int>(chunk.size()), is_last ? 1 : 0);
      TRY(heard_);
      const auto parsed = static_cast<std::uint64_t>(std::max<XML_Index>(XML_GetCurrentByteIndex(parser_.get()), 0));
      window_.Advance(std::clamp(start + parsed, window_.offset(), start + fed) - window_.offset());
      if (status != XML_STATUS_OK) return XML_GetErrorCode(parser_.get());
      if (is_last || listener_.HasEnough(window_)) return XML_ERROR_NONE;
    }
  }

  // Whether the event may go to the listener.
  bool Admit(std::size_t size) {
    allowance_ -= static_cast<std::int64_t>(size);
    if (allowance_ < 0) Hear(TooMuchExpansion());
    return heard_.has_value();
  }

  void Hear(Result<> result) {
    if (result || !heard_) return;
    heard_ = std::move(result);
    XML_StopParser(parser_.get(), XML_FALSE);
  }

  void Open(std::string_view name, const char** pairs) {
    if (++depth_ >= schema::kMaxTypeDepth) Hear(TooDeep());
    attributes_.clear();
    std::size_t size = name.size();
    for (; *pairs != nullptr; pairs += 2) {
      const XmlAttribute attribute{pairs[0], pairs[1]};
      size += attribute.name.size() + attribute.value.size();
      if (attribute.name != "xmlns" && !attribute.name.starts_with("xmlns:")) attributes_.push_back(attribute);
    }
    if (Admit(size)) Hear(listener_.Open(name, attributes_));
  }

  void Text(std::string_view text) {
    if (Admit(text.size())) Hear(listener_.Text(text));
  }

  void Close() {
    --depth_;
    if (heard_) Hear(listener_.Close());
  }

  SampleWindow& window_;
  XmlListener& listener_;
  Handle<XML_ParserStruct, XML_ParserFree> parser_{XML_ParserCreate(nullptr)};
  std::vector<XmlAttribute> attributes_;
  Result<> heard_;
  std::int64_t allowance_ = kFreeExpansion;
  int depth_ = 0;
  bool declares_entities_ = false;
};

}  // namespace

Result<XmlFault> ReadXml(SampleWindow& window, XmlListener& listener) { return XmlReader(window, listener).Read(); }

}  // namespace limno::classify
