#include "schema/type_codec.h"

namespace limno::schema {
namespace {

constexpr std::uint64_t kExceedsInt = 1U << 24;  // Above a type's precision and scale.

}  // namespace

void TypeCodec::Write(std::span<const Field> fields, std::string& out) {
  AppendVarint(out, fields.size());
  for (const Field& field : fields) {
    AppendSized(out, field.name);
    WriteType(field.type, out);
    WriteType(field.inferred, out);
    AppendSized(out, field.comment);
  }
}

void TypeCodec::WriteType(const Type& type, std::string& out) {
  AppendVarint(out, static_cast<std::uint64_t>(type.kind_) * 2 + (type.exceeds_double_ ? 1 : 0));
  if (type.is_nested()) return Write(type.children(), out);
  AppendVarint(out, (type.exceeds_int_ ? kExceedsInt : 0) + type.precision_ * 256U + type.scale_);
}

Schema TypeCodec::Read(ByteReader& in, int depth) {
  Schema fields;
  if (depth > 2 * kMaxTypeDepth) in.Fail();
  for (std::uint64_t count = in.Varint(); count > 0 && in.ok(); --count) {
    Field& field = fields.emplace_back();
    field.name = in.Sized();
    field.type = ReadType(in, depth);
    field.inferred = ReadType(in, depth);
    field.comment = in.Sized();
  }
  return fields;
}

Type TypeCodec::ReadType(ByteReader& in, int depth) {
  const std::uint64_t tag = in.Varint();
  if (tag / 2 > static_cast<std::uint64_t>(TypeKind::kUnion)) in.Fail();
  if (!in.ok()) return {};
  Type type(static_cast<TypeKind>(tag / 2));
  if (type.is_nested()) {
    type = type.WithChildren(Read(in, depth + 1));
    if (type.kind_ == TypeKind::kArray && type.children().size() != 1) in.Fail();
    if (type.kind_ == TypeKind::kMap && type.children().size() != 2) in.Fail();
    return type;
  }
  const std::uint64_t size = in.Varint();
  type.exceeds_int_ = (size & kExceedsInt) != 0;
  type.exceeds_double_ = tag % 2 == 1;
  type.precision_ = static_cast<std::uint16_t>(size / 256);
  type.scale_ = static_cast<std::uint8_t>(size % 256);
  return type;
}

}  // namespace limno::schema
