#include <gtest/gtest.h>

#include "classify/binary/described.h"
#include "classify/hive_classes.h"
#include "classify/parquet/parquet_classifier.h"
#include "support/packing.h"
#include "support/parquet_files.h"

namespace limno {
namespace {

using namespace classify;
using namespace schema;

using enum ParquetNode::Physical;
using enum ParquetNode::Converted;
using enum ParquetNode::Repetition;

const auto kParquet = MakeParquetClassifier();

ParquetNode Group(const char* name, int converted, std::vector<ParquetNode> children) {
  return {name, kGroup, converted, kOptional, std::move(children)};
}

ParquetNode Repeated(ParquetNode node) {
  node.repetition = kRepeated;
  return node;
}

std::string FileOf(std::vector<ParquetNode> columns) { return ParquetFile(Group("root", kNone, std::move(columns))); }
ErrorKind Refusal(std::string bytes) { return ErrorOf(ClassifyBytes(*kParquet, std::move(bytes))).kind; }

TEST(Parquet, GivesColumnsRowsAndStorage) {
  const std::string fields =
      "Id:int,b:boolean,t:tinyint,s:smallint,l:bigint,f:float,d:double,m:decimal(9,2),x:binary,day:date,at:timestamp,"
      "c:array<struct<a:string>>,tags:map<string,array<int>>";
  const std::string file = ParquetFile(fields, 7);
  const Sample sample = MustClassify(*kParquet, file);
  EXPECT_EQ(Type::Struct(sample.classification->columns).ToString(), "struct<" + fields + ">");
  EXPECT_EQ(sample.classification->storage, ParquetStorage());
  EXPECT_TRUE(sample.classification->self_describing);
  EXPECT_TRUE(sample.classification->notes.empty());
  EXPECT_EQ(sample.records, 7);
  EXPECT_EQ(sample.record_size, file.size() / 7);
}

TEST(Parquet, ReadsWhatOlderWritersMade) {
  const ParquetNode n = {"n", kInt32};
  const ParquetNode s = {"s", kBytes, kUtf8};
  const std::pair<ParquetNode, const char*> cases[] = {
      {Repeated(n), "n:array<int> !parquet_bare_repeated"},
      {Repeated(Group("c", kNone, {n})), "c:array<struct<n:int>> !parquet_bare_repeated"},
      {Group("c", kList, {Repeated(n)}), "c:array<int>"},
      {Group("c", kList, {Repeated(Group("bag", kNone, {n}))}), "c:array<int>"},
      {Group("c", kList, {Repeated(Group("e", kNone, {n, s}))}), "c:array<struct<n:int,s:string>>"},
      {Group("c", kList, {Repeated(Group("array", kNone, {n}))}), "c:array<struct<n:int>>"},
      {Group("c", kList, {Repeated(Group("c_tuple", kNone, {n}))}), "c:array<struct<n:int>>"},
      {Group("c", kList, {Repeated(Group("array", kList, {Repeated(n)}))}), "c:array<array<int>>"},
      {Group("c", kMapKeyValue, {Repeated(Group("map", kNone, {s, n}))}), "c:map<string,int>"},
      {Group("c", kMap, {Repeated(Group("map", kMapKeyValue, {s, n}))}), "c:map<string,int>"},
      {Group("c", kMap, {Repeated(Group("map", kNone, {s}))}), "c:array<string>"},
      {Group("c", kNone, {}), "c:string !empty_struct"},
      {{"c", kInt96}, "c:timestamp"},
      {{"uint8", kInt32, 11}, "uint8:smallint"},
      {{"uint16", kInt32, 12}, "uint16:int"},
      {{"uint32", kInt32, 13}, "uint32:bigint !unsigned_integer"},
      {{"micros", kInt64, 8}, "micros:bigint(string) !time_of_day"},
      {{"interval", kFixedBytes, 21}, "interval:binary !opaque_type"},
      {{"wide", kBytes, kDecimal, kOptional, {}, 50, 2}, "wide:binary(string) !opaque_type"},
  };
  for (const auto& [column, expected] : cases) {
    EXPECT_EQ(Described(*MustClassify(*kParquet, FileOf({column})).classification), expected);
  }
}

TEST(Parquet, FilesOfOneSchemaShareAClassification) {
  const Sample first = MustClassify(*kParquet, ParquetFile("a:int", 1));
  EXPECT_EQ(MustClassify(*kParquet, ParquetFile("a:int", 900)).classification, first.classification);
  EXPECT_NE(MustClassify(*kParquet, ParquetFile("a:bigint", 1)).classification, first.classification);
}

TEST(Parquet, ReadsALargeFileOnce) {
  const std::string bytes = ParquetFile("a:int").insert(4, 1 << 20, '\0');
  CountedFile file("a.parquet", bytes);
  EXPECT_TRUE(Must(kParquet->Classify(file.content, {})));
  EXPECT_EQ(file.reader().reads, 1);
}

TEST(Parquet, ReadsAFooterLongerThanTheFirstRead) {
  const std::string bytes = FileOf(std::vector<ParquetNode>(20'000, {"a_column", kInt32}));
  CountedFile file("a.parquet", bytes);
  EXPECT_EQ(Must(kParquet->Classify(file.content, {}))->classification->columns.size(), 20'000);
  EXPECT_LE(file.reader().bytes_read, bytes.size() + 4096);
}

TEST(Parquet, LeavesTextAlone) {
  for (const char* text : {"", "a,b\n1,2\n", "PAR1,PAR2\n1,2\n", "PARENT,CHILD\n1,2\n", "code\nA\nB\nC\nPAR1"}) {
    EXPECT_FALSE(Must(ClassifyBytes(*kParquet, text))) << text;
  }
}

TEST(Parquet, RefusesWhatItCannotRead) {
  const std::string file = ParquetFile("a:int,b:array<string>");
  for (std::size_t size = 4; size < file.size(); ++size) {
    EXPECT_EQ(Refusal(file.substr(0, size)), ErrorKind::kCorruptObject) << size;
  }
  EXPECT_EQ(Refusal(Pack("gzip", {file})), ErrorKind::kUnsupported);
  EXPECT_EQ(Refusal("PARE" + std::string(40, '\0') + "PARE"), ErrorKind::kUnsupported);
  EXPECT_EQ(Refusal(FileOf(std::vector<ParquetNode>(3 * kMaxColumns, {"a", kInt32}))), ErrorKind::kLimitExceeded);

  ParquetNode deep = {"n", kInt32};
  for (int depth = 1; depth < kMaxTypeDepth; ++depth) deep = Group("g", kNone, {deep});
  EXPECT_TRUE(DecodeClassification(Encode(*MustClassify(*kParquet, FileOf({deep})).classification)));
  EXPECT_EQ(Refusal(FileOf({Group("g", kNone, {deep})})), ErrorKind::kLimitExceeded);
}

}  // namespace
}  // namespace limno
