#include "classify/parquet/null_columns.h"

#include <optional>

#include "classify/parquet/thrift.h"

namespace limno::classify {
namespace {

using Member = ThriftReader::Member;
using Wire = ThriftReader::Wire;

// Member ids of parquet.thrift.
constexpr int kRowGroupsOfFile = 4;
constexpr int kChunksOfRowGroup = 1;
constexpr int kMetadataOfChunk = 3;
constexpr int kValueCountOfMetadata = 5;
constexpr int kStatisticsOfMetadata = 12;
constexpr int kNullCountOfStatistics = 3;

// Passes a struct, and calls `read` at the wanted member.
void ReadMember(ThriftReader& in, int id, Wire wire, const auto& read) {
  for (Member member; in.Next(member);) {
    if (member.id == id && member.wire == wire) {
      read(member);
    } else {
      in.Skip(member);
    }
  }
}

bool CountsOnlyNulls(ThriftReader& in) {
  std::optional<std::int64_t> values;
  std::int64_t nulls = 0;
  for (Member member; in.Next(member);) {
    if (member.id == kValueCountOfMetadata) {
      values = in.Integer(member);
    } else if (member.id == kStatisticsOfMetadata && member.wire == Wire::kStruct) {
      ReadMember(in, kNullCountOfStatistics, Wire::kI64, [&](const Member& count) { nulls = in.Integer(count); });
    } else {
      in.Skip(member);
    }
  }
  return values == nulls;
}

void AddChunks(ThriftReader& in, std::vector<bool>& leaves) {
  const std::uint64_t chunks = in.StructCount();
  for (std::size_t i = 0; i < chunks && in.ok(); ++i) {
    bool is_null = false;
    ReadMember(in, kMetadataOfChunk, Wire::kStruct, [&](const Member&) { is_null = CountsOnlyNulls(in); });
    if (i == leaves.size()) leaves.push_back(true);
    if (!is_null) leaves[i] = false;
  }
}

}  // namespace

std::vector<bool> FindNullLeaves(std::string_view footer) {
  ThriftReader in(footer);
  std::vector<bool> leaves;
  ReadMember(in, kRowGroupsOfFile, Wire::kList, [&](const Member&) {
    for (std::uint64_t groups = in.StructCount(); groups > 0 && in.ok(); --groups) {
      ReadMember(in, kChunksOfRowGroup, Wire::kList, [&](const Member&) { AddChunks(in, leaves); });
    }
  });
  if (!in.ok()) leaves.clear();
  return leaves;
}

}  // namespace limno::classify
