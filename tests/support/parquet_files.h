#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "schema/type_text.h"
#include "support/results.h"

namespace limno {

using namespace schema;

// A node of a Parquet schema, with the numbers of parquet.thrift.
struct ParquetNode {
  enum Physical { kGroup = -1, kBoolean, kInt32, kInt64, kInt96, kFloat, kDouble, kBytes, kFixedBytes };
  enum Converted {
    kNone = -1,
    kUtf8,
    kMap,
    kMapKeyValue,
    kList,
    kDecimal = 5,
    kDate,
    kMicros = 10,
    kInt8 = 15,
    kInt16
  };
  enum Repetition { kRequired, kOptional, kRepeated };

  std::string name;
  Physical physical = kGroup;
  int converted = kNone;
  Repetition repetition = kOptional;
  std::vector<ParquetNode> children;
  int precision = 0;
  int scale = 0;

  // Appends the subtree in Thrift's compact protocol, and returns its number of nodes.
  std::size_t AppendTo(std::string& out) const {
    auto header = [&out, last = 0](int id, int wire) mutable {
      out += static_cast<char>((id - std::exchange(last, id)) << 4 | wire);
    };
    const auto integer = [&](int id, std::uint64_t value) {
      header(id, 5);
      AppendVarint(out, 2 * value);
    };
    if (physical != kGroup) integer(1, physical);
    integer(3, repetition);
    header(4, 8);
    AppendSized(out, name);
    if (physical == kGroup) integer(5, children.size());
    if (converted != kNone) integer(6, converted);
    if (converted == kDecimal) {
      integer(7, scale);
      integer(8, precision);
    }
    out += '\0';
    std::size_t count = 1;
    for (const ParquetNode& child : children) count += child.AppendTo(out);
    return count;
  }

  static ParquetNode Of(const std::string& name, const Type& type) {
    const auto wrapped = [&](Converted kind, const char* entry, std::vector<ParquetNode> parts) {
      return ParquetNode{name, kGroup, kind, kOptional, {{entry, kGroup, kNone, kRepeated, std::move(parts)}}};
    };
    switch (type.kind()) {
      case TypeKind::kBoolean:
        return {name, kBoolean};
      case TypeKind::kTinyint:
        return {name, kInt32, kInt8};
      case TypeKind::kSmallint:
        return {name, kInt32, kInt16};
      case TypeKind::kInt:
        return {name, kInt32};
      case TypeKind::kBigint:
        return {name, kInt64};
      case TypeKind::kFloat:
        return {name, kFloat};
      case TypeKind::kDouble:
        return {name, kDouble};
      case TypeKind::kDecimal:
        return {name, kBytes, kDecimal, kOptional, {}, type.precision(), type.scale()};
      case TypeKind::kBinary:
        return {name, kBytes};
      case TypeKind::kDate:
        return {name, kInt32, kDate};
      case TypeKind::kTimestamp:
        return {name, kInt64, kMicros};
      case TypeKind::kArray:
        return wrapped(kList, "list", {Of("element", type.child(0))});
      case TypeKind::kMap:
        return wrapped(kMap, "key_value", {Of("key", type.child(0)), Of("value", type.child(1))});
      case TypeKind::kStruct: {
        ParquetNode group{name};
        for (const Field& field : type.children()) group.children.push_back(Of(field.name, field.type));
        return group;
      }
      default:
        return {name, kBytes, kUtf8};
    }
  }
};

// A Parquet file that is all footer: it states a schema and a row count, and holds no data.
inline std::string ParquetFile(const ParquetNode& root, int rows = 1) {
  std::string elements;
  std::string footer = "\x15\x02\x19\xFC";  // Version 1, then a long list of structs.
  AppendVarint(footer, root.AppendTo(elements));
  footer += elements + '\x16';
  AppendVarint(footer, 2 * static_cast<std::uint64_t>(rows));
  footer += std::string_view("\x19\x0C\0", 3);  // No row groups.
  const auto length = static_cast<std::uint32_t>(footer.size());
  return "PAR1" + footer + std::string(reinterpret_cast<const char*>(&length), sizeof length) + "PAR1";
}

// The same from Hive's spelling: ParquetFile("id:int,c:array<struct<a:string>>").
inline std::string ParquetFile(std::string_view hive_struct_fields, int rows = 1) {
  const Type type = Must(ParseType("struct<" + std::string(hive_struct_fields) + ">"));
  return ParquetFile(ParquetNode::Of("schema", type), rows);
}

}  // namespace limno
