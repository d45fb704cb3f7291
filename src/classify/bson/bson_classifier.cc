#include "classify/bson/bson_classifier.h"

#include <algorithm>

#include "base/bytes.h"
#include "classify/records/sample_draft.h"

namespace limno::classify {
namespace {

constexpr std::uint32_t kEmptyDocumentSize = 5;
constexpr std::uint32_t kLargestDocumentSize = 17 << 20;  // MongoDB allows a little over 16 MB.

enum BsonType : std::uint8_t {
  kDouble = 0x01,
  kString,
  kDocument,
  kArray,
  kBinary,
  kUndefined,
  kObjectId,
  kBoolean,
  kDateTime,
  kNull,
  kRegex,
  kPointer,
  kCode,
  kSymbol,
  kCodeWithScope,
  kInt32,
  kOplogTime,
  kInt64,
  kDecimal128,
  kMaxKey = 0x7F,
  kMinKey = 0xFF,
};

template <class Integer>
Integer ReadInteger(ByteReader& in) {
  const std::string_view bytes = in.Bytes(sizeof(Integer));
  return bytes.empty() ? 0 : LittleEndian<Integer>(bytes);
}

std::string_view ReadName(ByteReader& in) {
  const std::string_view name = in.Bytes(in.rest().find('\0'));
  in.Byte();
  return name;
}

// What follows a size that counts itself.
std::string_view ReadBody(ByteReader& in) { return in.Bytes(std::uint64_t{ReadInteger<std::uint32_t>(in)} - 4); }

// IEEE 754's binary integer decimal: a sign, 14 bits of exponent and 113 of coefficient.
void AddDecimal128(Shape& shape, ByteReader& in) {
  constexpr std::int64_t kExponentBias = 6176;
  constexpr int kHighCoefficientBits = 49;
  const auto low = ReadInteger<std::uint64_t>(in);
  const auto high = ReadInteger<std::uint64_t>(in);
  if ((high >> 61 & 3) == 3) return shape.Add(TypeKind::kDouble);  // NaN or an infinity.
  const std::int64_t exponent = static_cast<std::int64_t>(high >> kHighCoefficientBits & 0x3FFF) - kExponentBias;
  std::int64_t digits = 0;
  for (auto rest = __uint128_t{high & ((1ULL << kHighCoefficientBits) - 1)} << 64 | low; rest > 0; rest /= 10) ++digits;
  shape.AddDecimal(digits + exponent, std::max<std::int64_t>(-exponent, 0));
}

void AddScalar(Shape& shape, std::uint8_t type, ByteReader& in) {
  constexpr std::size_t kObjectIdSize = 12;
  const auto add = [&](TypeKind kind, std::uint64_t size) {
    in.Bytes(size);
    shape.Add(kind);
  };
  switch (type) {
    case kDouble:
      return add(TypeKind::kDouble, 8);
    case kString:
    case kCode:
    case kSymbol:
      return add(TypeKind::kString, ReadInteger<std::uint32_t>(in));
    case kBinary:
      return add(TypeKind::kBinary, ReadInteger<std::uint32_t>(in) + 1ULL);
    case kObjectId:
      return add(TypeKind::kString, kObjectIdSize);
    case kBoolean:
      return add(TypeKind::kBoolean, 1);
    case kDateTime:
    case kOplogTime:
      return add(TypeKind::kTimestamp, 8);
    case kRegex:
      ReadName(in);
      return add(TypeKind::kString, in.rest().find('\0') + 1);
    case kPointer:
      return add(TypeKind::kString, ReadInteger<std::uint32_t>(in) + kObjectIdSize);
    case kCodeWithScope:
      ReadBody(in);
      return shape.Add(TypeKind::kString);
    case kInt32:
      return add(TypeKind::kBigint, 4);
    case kInt64:
      return shape.AddInteger(ReadInteger<std::int64_t>(in));
    case kDecimal128:
      return AddDecimal128(shape, in);
    case kUndefined:
    case kNull:
    case kMaxKey:
    case kMinKey:
      return;
    default:
      in.Fail();
  }
}

// Damage leaves `in` failed. An array is a document whose keys are its indexes.
Result<> AddDocument(Shape& shape, ByteReader& in, bool is_array) {
  ByteReader body(ReadBody(in));
  if (!is_array) shape.BeginObject();
  if (is_array && shape.Element() == nullptr) return shape.LimitError();
  for (std::uint8_t type = body.Byte(); type != 0; type = body.Byte()) {
    const std::string_view name = ReadName(body);
    if (!body.ok()) break;
    Shape* child = is_array ? shape.Element() : shape.Member(name);
    if (child == nullptr) return shape.LimitError();
    if (type == kDocument || type == kArray) {
      TRY(AddDocument(*child, body, type == kArray));
    } else {
      AddScalar(*child, type, body);
    }
  }
  if (!body.ok() || !body.empty()) in.Fail();
  return {};
}

// The size of the document that the bytes seem to start with, or 0. In text, the fourth byte alone rules it out.
std::uint32_t DocumentSize(std::string_view bytes) {
  if (bytes.size() < kEmptyDocumentSize) return 0;
  const auto size = LittleEndian<std::uint32_t>(bytes);
  const auto type = static_cast<std::uint8_t>(bytes[4]);
  const bool has_type = type <= kDecimal128 || type == kMaxKey || type == kMinKey;
  const bool fits = type == 0 ? size == kEmptyDocumentSize : size > kEmptyDocumentSize && size <= kLargestDocumentSize;
  return has_type && fits ? size : 0;
}

// False if the window does not stand at a sound document.
Result<bool> AddNextDocument(Shape& records, SampleWindow& window) {
  TRY(window.Need(kEmptyDocumentSize));
  const std::uint32_t size = DocumentSize(window.rest());
  if (size == 0 || !TRY(window.Need(size)) || window.rest()[size - 1] != '\0') return false;
  ByteReader in(window.rest().substr(0, size));
  TRY(AddDocument(records, in, /*is_array=*/false));
  if (in.ok()) window.Advance(size);
  return in.ok();
}

class BsonClassifier final : public Classifier {
 public:
  Result<std::optional<Sample>> Classify(objects::Content& content, const SampleLimits& limits) const override {
    if (DocumentSize(TRY(content.Peek(kEmptyDocumentSize))) == 0) return std::nullopt;
    SampleLimits roomy = limits;
    roomy.record_bytes = std::max<std::size_t>(limits.record_bytes, kLargestDocumentSize);
    SampleWindow window(content, roomy);
    Shape shape;
    std::uint64_t records = 0;
    bool sound = true;
    while (sound && TRY(window.Need(1)) && !window.Suffices(records)) {
      sound = TRY(AddNextDocument(shape, window));
      records += sound ? 1 : 0;
    }
    if (records == 0) return std::nullopt;

    SampleDraft draft("bson");
    TRY(draft.TakeColumns(shape));
    if (draft.classification().columns.empty()) return std::nullopt;
    draft.AddNote(NeedsAnotherEngine("BSON", "MongoDB's own tools read the files"));
    if (!sound) draft.AddNote(BreaksOff("BSON"), fmt::format("byte {}", window.offset()));
    return std::move(draft).Finish(window, records);
  }
};

}  // namespace

std::unique_ptr<Classifier> MakeBsonClassifier() { return std::make_unique<BsonClassifier>(); }

}  // namespace limno::classify
