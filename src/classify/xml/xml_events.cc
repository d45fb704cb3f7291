#include "classify/xml/xml_events.h"

#include <expat.h>

#include <algorithm>
#include <vector>

#include "base/handle.h"
#include "base/text.h"
#include "classify/records/shape.h"
#include "classify/xml/xml_encodings.h"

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

}  // namespace

class XmlParser::Reader {
 public:
  Reader(SampleWindow& window, XmlListener& listener) : window_(window), listener_(listener) {}

  Result<XmlFault> Read() {
    if (first_line_ == 0) TRY(Start());
    do {
      const XML_Error error = TRY(ReadChunk());
      if (error == XML_ERROR_NONE) continue;
      if (error == XML_ERROR_AMPLIFICATION_LIMIT_BREACH) return TooMuchExpansion();
      is_done_ = error != XML_ERROR_JUNK_AFTER_DOC_ELEMENT || !window_.rest().starts_with('<') || declares_entities_;
      if (is_done_) return XmlFault{.line = line(), .cause = XML_ErrorString(error), .after_root = depth_ == 0};
      Restart();
    } while (!is_done_ && !listener_.HasEnough(window_));
    return XmlFault{};
  }

  [[nodiscard]] bool is_done() const { return is_done_; }
  [[nodiscard]] std::uint64_t line() const { return first_line_ + XML_GetCurrentLineNumber(parser_.get()) - 1; }

 private:
  static Reader& Of(void* reader) { return *static_cast<Reader*>(reader); }

  Result<> Start() {
    TRY(window_.SkipBom());
    while (TRY(window_.Need(1)) && IsSpace(window_.rest().front()) && !window_.Suffices(0)) window_.Advance(1);
    Restart();
    return {};
  }

  void Restart() {
    first_line_ = window_.LineNumber();
    start_ = fed_ = window_.offset();
    XML_Parser parser = parser_.get();
    XML_ParserReset(parser, nullptr);
    XML_SetUserData(parser, this);
    XML_SetUnknownEncodingHandler(parser, DescribeEncoding, nullptr);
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
  Result<XML_Error> ReadChunk() {
    const std::size_t pending = fed_ - window_.offset();
    is_done_ = !TRY(window_.Need(pending + 1));
    const std::string_view chunk = window_.rest().substr(pending, kChunk);
    fed_ += chunk.size();
    allowance_ += kMaxExpansionRatio * static_cast<std::int64_t>(chunk.size());
    const XML_Status status = XML_Parse(parser_.get(), chunk.begin(), static_cast<int>(chunk.size()), is_done_ ? 1 : 0);
    TRY(heard_);
    const auto parsed = static_cast<std::uint64_t>(std::max<XML_Index>(XML_GetCurrentByteIndex(parser_.get()), 0));
    window_.Advance(std::clamp(start_ + parsed, window_.offset(), fed_) - window_.offset());
    return status == XML_STATUS_OK ? XML_ERROR_NONE : XML_GetErrorCode(parser_.get());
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
  bool is_done_ = false;

  // Of the present document.
  std::uint64_t first_line_ = 0;
  std::uint64_t start_ = 0;
  std::uint64_t fed_ = 0;  // The offset up to which expat has been given the file.
};

XmlParser::XmlParser(SampleWindow& window, XmlListener& listener)
    : reader_(std::make_unique<Reader>(window, listener)) {}

XmlParser::~XmlParser() = default;

Result<XmlFault> XmlParser::Read() { return reader_->Read(); }

bool XmlParser::is_done() const { return reader_->is_done(); }

std::uint64_t XmlParser::line() const { return reader_->line(); }

}  // namespace limno::classify
