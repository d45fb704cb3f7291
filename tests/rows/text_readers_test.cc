#include <gtest/gtest.h>

#include <algorithm>

#include "base/text.h"
#include "classify/registry/classifiers.h"
#include "classify/text/encodings.h"
#include "classify/wrappers.h"
#include "rows/source.h"
#include "support/packing.h"
#include "support/results.h"
#include "support/samples.h"

namespace limno::rows {
namespace {

using Lines = std::vector<std::string>;

// Each row as JSON, or its fault. Every key must be a column.
Lines RowsOf(const std::string& bytes, SampleLimits limits = {}) {
  static const auto kClassifier = Must(MakeClassifiers({}));
  limits.full_scan = true;
  const Sample sample = Must(ClassifyBytes(*kClassifier, bytes, limits)).value();
  const Classification& found = *sample.classification;
  const Classification file = WrapperOf(found) ? Unwrapped(found) : found;
  MemoryStore objects;
  objects.Put("s3://lake/file", bytes);
  const Source source{.folder = "s3://lake/",
                      .object = Must(objects.List("s3://lake/")).files.front(),
                      .classification = &file,
                      .details = sample.details};
  Lines lines;
  const auto reader = Must(OpenReader(objects, source));
  while (const auto piece = Must(reader->Next())) {
    piece->Visit([&](const SourceRow& row) {
      std::string& line = lines.emplace_back(row.fault);
      if (row.value == nullptr) return;
      AppendAsJson(line, *row.value);
      for (const Value& item : row.value->items) {
        EXPECT_TRUE(std::ranges::contains(file.columns, item.key, &Field::name)) << item.key;
      }
    });
  }
  return lines;
}

std::string Repeat(std::string_view text, std::size_t times) {
  std::string repeated;
  while (times-- > 0) repeated += text;
  return repeated;
}

TEST(CsvRows, AreEachReturnedOnce) {
  const Lines two = {R"({"id":"1","v":"a"})", R"({"id":"2","v":"b"})"};
  for (const char* bytes : {"id,v\r1,a\r2,b\r", "id,v\n1,a\n,\n\n2,b\n,\n", "id,v\n1,a\n\"id\",\"v\"\n\"2\",b\n",
                            "id,v\n1,a\n\uFEFFid,v\n2,b", "id, v\n1, a\n2, b\n", "id | v\n1 | a\n2 | b\n"}) {
    EXPECT_EQ(RowsOf(bytes), two) << bytes;
  }
  EXPECT_EQ(RowsOf("id,name"), Lines());
  EXPECT_EQ(RowsOf("t,rain\ns,mm\n1,2\n2,3\nt,rain\ns,mm\n3,4\n").size(), 3);
}

TEST(CsvRows, KeepWhatDoesNotFit) {
  EXPECT_EQ(RowsOf("id,v\n" + Repeat("1,a\n", 40'000) + "2,b,c\n" + Repeat("1,a\n", 40'000)).at(40'000),
            R"({"id":"2","v":"b","col2":"c"})");
  EXPECT_EQ(RowsOf("v,n\r\r\na,1\r\r\nb,2\r\r\nc,3\r\r\nd,few\r\r\ne,4\r\r\n").back(), R"({"v":"e","n":"4"})");
  EXPECT_EQ(RowsOf("a,b,c\n1,2,\"x\"\n3,4,y\n5 6 \"x, y\"\n7,8,z\n").back(), R"({"a":"7","b":"8","c":"z"})");
  EXPECT_EQ(RowsOf("id,v\n1,a\n2,\"cut\n3,\"c\"\n").at(1), R"({"id":"2","v":"\"cut"})");
  EXPECT_EQ(RowsOf("\"x\" \"y\"\n\"r1\" 1 2\n\"r2\" 3 4\n").at(0), R"({"row_name":"r1","x":"1","y":"2"})");
}

TEST(CsvRows, UndoOnlyTheEscapesThatTheFileHas) {
  EXPECT_EQ(RowsOf("1\tone\\ntwo\\tthree\\\\n\t\\N\n2\tx\t7\n").at(0),
            R"({"col0":"1","col1":"one\ntwo\tthree\\n","col2":null})");
  EXPECT_EQ(RowsOf("1\tC:\\new\t\\N\n2\tC:\\dir\t7\n").at(0), R"({"col0":"1","col1":"C:\\new","col2":null})");
  EXPECT_EQ(RowsOf("id,v\n1,\"a \\\"b\\\", C:\\new\"\n").at(0), R"({"id":"1","v":"a \"b\", C:\\new"})");
}

TEST(TextRows, AreDecodedAsIsAsked) {
  // The second bytes of these two are those of | and \.
  const std::string shift_jis = "\x83\x7C\x95\x5C";
  const SampleLimits limits{.encoding = "shift_jis"};
  const std::string row = R"({"id":"1","v":"ポ表"})";
  EXPECT_EQ(RowsOf("id|v\n" + Repeat("1|" + shift_jis + "\n", 400'000), limits), Lines(400'000, row));
  EXPECT_EQ(RowsOf("id|v\n" + Repeat("1|a\n", 100'000) + "1|" + shift_jis + "\n", limits).back(), row);
  EXPECT_EQ(RowsOf(Repeat(R"({"id":"1","v":")" + shift_jis + "\"}\n", 20'000), limits), Lines(20'000, row));
  EXPECT_EQ(RowsOf("id|v\n1|ポ表\n", limits), Lines{row});
  EXPECT_EQ(RowsOf("id,v\n1,caf\x8E\n", {.encoding = "mac-roman"}), Lines{R"({"id":"1","v":"café"})"});
  for (const char* name : {"", "klingon", "LATIN1//IGNORE"}) EXPECT_FALSE(ParseEncoding(name)) << name;
}

TEST(TextRows, AreNeverRefusedForTheirEncoding) {
  EXPECT_EQ(RowsOf("id,v\n1,\xE9\x81\n"), Lines{"{\"id\":\"1\",\"v\":\"é\uFFFD\"}"});
  EXPECT_EQ(RowsOf("{\"caf\xE9\":\"\\ud83d\"}\n"), Lines{"{\"café\":\"\uFFFD\"}"});
}

TEST(JsonRows, HaveNullForEmptyTextAmongNumbers) {
  EXPECT_EQ(RowsOf(R"([{"n":1,"s":"x"},{"n":"","s":""}])").back(), R"({"n":null,"s":""})");
}

TEST(JsonRows, ComeOutOfGzipInsideGzip) {
  const std::string message = R"({"owner":"1","logEvents":[{"id":"a"},{"id":"b"}]})";
  EXPECT_EQ(RowsOf(Pack("gzip", {Repeat(Pack("gzip", {message}), 3'000)})), Lines(3'000, message));
}

TEST(JsonRows, HaveTheOtherMembersOfTheirDocument) {
  EXPECT_EQ(RowsOf(R"({"Type":"a","data":{"rows":[{"type":"b"},{"n":2}],"of":[2]},"meta":{"v":"1"}})"),
            (Lines{R"({"type":"b","document_Type":"a","meta":{"v":"1"},"data_of":[2]})",
                   R"({"n":2,"document_Type":"a","meta":{"v":"1"},"data_of":[2]})"}));
  EXPECT_EQ(RowsOf(R"({"page":1,"data":[]})"), Lines());
  const Lines many =
      RowsOf("{\"id\":7,\"m\":[" + Repeat("{\"a\":1},", 400'000) + "{\"b\":2}],\"z\":true}", {.record_bytes = 100'000});
  EXPECT_EQ(many.size(), 400'001);
  EXPECT_EQ(many.back(), R"({"b":2,"id":7,"z":true})");
}

}  // namespace
}  // namespace limno::rows
