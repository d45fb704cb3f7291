#include <gtest/gtest.h>

#include <orc/OrcFile.hh>

#include "base/bytes.h"
#include "classify/binary/described.h"
#include "classify/hive_classes.h"
#include "classify/orc/orc_classifier.h"
#include "support/packing.h"

namespace limno {
namespace {

using namespace classify;
using namespace schema;

const auto kOrc = MakeOrcClassifier();

struct StringStream final : orc::OutputStream {
  [[nodiscard]] std::uint64_t getLength() const override { return bytes.size(); }
  [[nodiscard]] std::uint64_t getNaturalWriteSize() const override { return 4096; }
  [[nodiscard]] const std::string& getName() const override { return name; }
  void write(const void* data, std::size_t size) override { bytes.append(static_cast<const char*>(data), size); }
  void close() override {}

  std::string name;
  std::string bytes;
};

// Only a struct of numbers can be given rows.
std::string OrcFile(const std::string& type_text, int rows = 0,
                    orc::CompressionKind codec = orc::CompressionKind_ZSTD) {
  const auto type = orc::Type::buildTypeFromString(type_text);
  StringStream out;
  const auto writer = orc::createWriter(
      *type, &out, orc::WriterOptions().setCompression(codec).setMemoryBlockSize(1024).setCompressionBlockSize(1024));
  if (rows > 0) {
    const auto batch = writer->createRowBatch(rows);
    batch->numElements = rows;
    writer->add(*batch);
  }
  writer->close();
  return out.bytes;
}

TEST(Orc, GivesColumns) {
  const std::pair<const char*, const char*> cases[] = {
      {"struct<B:boolean,t:tinyint,s:smallint,i:int,l:bigint,f:float,d:double,m:decimal(9,2)>",
       "B:boolean t:tinyint s:smallint i:int l:bigint f:float d:double m:decimal(9,2)"},
      {"struct<s:string,c:char(2),v:varchar(9),x:binary,d:date,t:timestamp>",
       "s:string c:char(2) v:varchar(9) x:binary d:date t:timestamp"},
      {"struct<n:map<string,array<struct<u:uniontype<int,string>>>>>",
       "n:map<string,array<struct<u:uniontype<int,string>>>>"},
      {"struct<t:timestamp with local time zone>", "t:timestamp !orc_timestamp_instant"},
      {"bigint", "value:bigint !bare_values"},
      {"struct<operation:int,originalTransaction:bigint,bucket:int,rowId:bigint,currentTransaction:bigint,row:struct<a:"
       "int>>",
       "operation:int originalTransaction:bigint bucket:int rowId:bigint currentTransaction:bigint row:struct<a:int> "
       "!hive_acid_file"},
  };
  for (const auto& [type, expected] : cases)
    EXPECT_EQ(Described(*MustClassify(*kOrc, OrcFile(type)).classification), expected);
}

TEST(Orc, IsReadByPositionAndSharedBySchema) {
  const Sample sample = MustClassify(*kOrc, OrcFile("struct<a:int>", 12));
  EXPECT_EQ(sample.records, 12);
  EXPECT_EQ(sample.classification->binding, Binding::kByPosition);
  EXPECT_EQ(sample.classification->storage, OrcStorage());
  EXPECT_EQ(MustClassify(*kOrc, OrcFile("struct<a:int>", 3)).classification, sample.classification);
}

TEST(Orc, ReadsALargeFileOnce) {
  const std::string bytes = OrcFile("struct<a:int>").insert(3, 1 << 20, '\0');
  CountedFile file("a.orc", bytes);
  EXPECT_TRUE(Must(kOrc->Classify(file.content, {})));
  EXPECT_EQ(file.reader().reads, 1);
}

TEST(Orc, ReadsAFooterOfManyBlocksInEachCodec) {
  std::string type = "struct<first:int";
  for (int i = 0; i < 99; ++i) type += fmt::format(",column_{}:int", i);
  for (const auto codec : {orc::CompressionKind_NONE, orc::CompressionKind_ZLIB, orc::CompressionKind_SNAPPY,
                           orc::CompressionKind_LZ4, orc::CompressionKind_ZSTD}) {
    EXPECT_EQ(MustClassify(*kOrc, OrcFile(type + ">", 0, codec)).classification->columns.size(), 100) << codec;
  }
}

// A file of unions only, each of which has the next `width` types as its alternatives.
std::string ChainedUnions(int count, int width) {
  std::string footer;
  for (int i = 0; i < count; ++i) {
    std::string type = "\x08\x0D";
    for (int child = i + 1; child <= i + width && child < count; ++child) AppendVarint(type += '\x10', child);
    AppendSized(footer += '\x22', type);
  }
  std::string postscript = "\x08";
  AppendVarint(postscript, footer.size());
  return "ORC" + footer + postscript + static_cast<char>(postscript.size());
}

TEST(Orc, RefusesTypesThatWouldExhaustTheReader) {
  EXPECT_EQ(ErrorOf(ClassifyBytes(*kOrc, ChainedUnions(100'000, 1))).kind, ErrorKind::kLimitExceeded);
  EXPECT_TRUE(ErrorOf(ClassifyBytes(*kOrc, ChainedUnions(60, 2))).cause.contains("do not form a tree"));
}

TEST(Orc, LeavesTextAlone) {
  for (const char* text : {"", "ORC", "ORCID,name\n1,Ada\n", "code\nORC\n"})
    EXPECT_FALSE(Must(ClassifyBytes(*kOrc, text)));
}

TEST(Orc, RefusesWhatItCannotRead) {
  const auto refusal = [](std::string bytes) { return ErrorOf(ClassifyBytes(*kOrc, std::move(bytes))).kind; };
  const std::string file = OrcFile("struct<a:int>", 12);
  for (std::size_t size = 16; size < file.size(); ++size) {
    EXPECT_EQ(refusal(file.substr(0, size)), ErrorKind::kCorruptObject) << size;
  }
  EXPECT_EQ(refusal(Pack("gzip", {file})), ErrorKind::kUnsupported);
  std::string deep = "int";
  for (int depth = 0; depth <= kMaxTypeDepth; ++depth) deep = "struct<a:" + deep + ">";
  EXPECT_EQ(refusal(OrcFile(deep)), ErrorKind::kLimitExceeded);
}

}  // namespace
}  // namespace limno
