#include "classify/hive_classes.h"
#include "classify/json/json_classifier.h"
#include "classify/wrappers.h"
#include "outcome.h"

namespace limno {
namespace {

using namespace classify;
using namespace schema;

const std::unique_ptr<Classifier> kJson = MakeJsonClassifier();

TEST(Json, TypesValues) {
  ExpectOutcomes(
      *kJson,
      {{"scalars", R"({"i":1,"d":2.5,"s":"x","b":true,"n":null})", "i:bigint d:double s:string b:boolean n:string"},
       {"widening", "{\"x\":1}\n{\"x\":null}\n{\"x\":1e3}", "x:double"},
       {"empty text", "{\"n\":1,\"s\":\"\",\"t\":\"x\"}\n{\"n\":\"\",\"t\":\"\"}",
        "n:string(bigint) s:string t:string"},
       {"exponents", R"({"x":41E2})", "x:double"},
       {"quoted numbers", R"({"zip":"00420","n":"7"})", "zip:string n:string"},
       {"beyond bigint", R"({"card":40000000000000000011})", "card:string"},
       {"beyond double", "{\"x\":9007199254740993}\n{\"x\":0.25}", "x:decimal(21,2)"},
       {"printed double", R"({"x":0.30000000000000004})", "x:double"},
       {"python", "{\"x\": NaN}\n{\"x\": 1}\n{\"x\": -Infinity}", "x:double"},
       {"dates", R"({"d":"2024-01-02","t":"2024-01-02T03:04:05Z","u":"2024-01-02 03:04:05","no":"2024-13-02"})",
        "d:date t:timestamp u:timestamp no:string"},
       {"offsets that the SerDe drops", R"({"a":"2024-01-02 03:04:05Z","b":"2024-01-02T03:04:05+02"})",
        "a:string b:string"},
       {"date and time", "{\"d\":\"2024-01-02\"}\n{\"d\":\"2024-01-02T03:04:05\"}", "d:string"},
       {"nested", "{\"c\":[{\"svc\":\"s\"}]}\n{\"c\":[{\"region\":\"r\"},null]}",
        "c:array<struct<svc:string,region:string>>"},
       {"empty containers", R"({"a":[],"o":{}})", "a:array<string> o:string"},
       {"conflicts", "{\"x\":1,\"o\":{\"y\":[1]}}\n{\"x\":true,\"o\":{\"y\":{}}}",
        "x:string o:struct<y:string> | mixed_types (x (boolean, number), o.y (array, object))"},
       {"odd keys", R"({"a-b":1,"":2,"caf\u00e9":3})", "a-b:bigint :bigint café:bigint"},
       {"spellings that meet", "{\"id\":1}\n{\"ID\":\"x\",\"id\":2}", "id:bigint ID:string"},
       {"spellings apart", "{\"id\":1}\n{\"ID\":2.5}", "id:double"}});
}

TEST(Json, KeepsWhatMergingNeeds) {
  const Schema columns = SampleOf(*kJson, R"({"uid":null,"n":9007199254740993})").classification->columns;
  EXPECT_EQ(columns[0].type.kind(), TypeKind::kNull);
  EXPECT_EQ(columns[1].type, Type::LongBigint());
}

TEST(Json, FindsMaps) {
  ExpectOutcomes(
      *kJson,
      {{"a new key in each row", Repeated("{\"tags\":{\"k#\":\"v\"}}\n", 200), "tags:map<string,string>"},
       {"dates", R"({"by":{"2024-01-01":1,"2024-01-02":2.5}})", "by:map<string,double>"},
       {"ids", R"({"u":{"17":{"a":1},"18":{"b":true}}})", "u:map<string,struct<a:bigint,b:boolean>>"},
       {"more keys than columns", "{\"m\":{" + Repeated("\"k#\":1,", 200'000) + "\"z\":1}}", "m:map<string,bigint>"},
       {"maps of maps", Repeated("{\"m\":{\"a#\":{\"b#\":1}}}\n", 600), "m:map<string,map<string,bigint>>"},
       {"steady keys", Repeated("{\"s\":{\"q1\":1,\"sales_2024\":2}}\n", 200),
        "s:struct<q1:bigint,sales_2024:bigint>"}});
}

TEST(Json, ReadsEveryLayout) {
  ExpectOutcomes(
      *kJson,
      {{"bom and crlf", "\xEF\xBB\xBF{\"a\":1}\r\n{\"a\":2}\r\n", "a:bigint"},
       {"cr", "{\"a\":1}\r{\"b\":2}\r", "a:bigint b:bigint"},
       {"commas", "{\"a\":1},\n{\"a\":2},\n{\"b\":2}\n", "a:bigint b:bigint"},
       {"blank lines", "{\"a\":1}\n\n{\"a\":2}\n\n", "a:bigint | json_blank_lines (2 lines, the first is line 2)"},
       {"concatenated", R"({"a":1}{"a":2,"b":"x"})", "a:bigint b:string | json_layout (several objects on a line)"},
       {"pretty", "{\n  \"a\": {\n    \"b\": 1\n  }\n}\n", "a:struct<b:bigint> | json_layout (pretty-printed)"},
       {"array", R"([{"id":1},{"x":"}"}])", "id:bigint x:string | json_layout (a top-level array)"},
       {"array of lines", "[\n{\"id\":1},\n{\"id\":2}\n]", "id:bigint"},
       {"leading commas", "[\n{\"id\":1}\n,{\"id\":2}\n]", "id:bigint | json_layout (a top-level array)"},
       {"array of numbers", "[1, 2.5]", "record:double | json_layout (a top-level array)"},
       {"empty array", "[]\n", " | json_layout (a top-level array)"}});
}

TEST(Json, SkipsTheBracketsOfAnArrayOfLines) {
  const auto parameters = [](std::string bytes) {
    return SampleOf(*kJson, std::move(bytes)).classification->storage.serde_parameters;
  };
  const auto skipping = [](const char* header, const char* footer) {
    return Parameters{{std::string(kSkipHeaderLines), header}, {std::string(kSkipFooterLines), footer}};
  };
  EXPECT_EQ(parameters("[\n{\"id\":1},\n{\"id\":2}\n]\n"), skipping("1", "1"));
  EXPECT_EQ(parameters("\n[\n{\"id\":1}\n]\n\n"), skipping("2", "2"));
  EXPECT_EQ(parameters("[\n" + Repeated("{\"id\":#},\n", 200'000) + "{\"id\":1}\n]\n"), skipping("1", "1"));
  EXPECT_EQ(parameters("[\n" + Repeated("{\"id\":#},\n", 200'000) + "{\"id\":1}]"), Parameters{});
}

TEST(Json, NamesDamage) {
  ExpectOutcomes(
      *kJson,
      {{"bad line", "{\"a\":1}\noops\n{\"a\":2}\n", "a:bigint | json_malformed (line 2)"},
       {"torn line", "{\"a\":1}\n{\"a\":\n{\"a\":2}\n{\"b\":2}\n", "a:bigint b:bigint | json_malformed (line 2)"},
       {"torn at a comma", "{\"a\":[]}\n{\"a\":[{},\n{\"a\":[]}\n{\"a\":[]}\n",
        "a:array<string> | json_malformed (line 2)"},
       {"a byte order mark after a blank", " \xFF\xFE{", "not mine"},
       {"torn first line", "1,\"z\":2}\n{\"a\":1}\n{\"a\":2}\n", "a:bigint | json_malformed (line 1)"},
       {"cut off", "{\"a\":1}\n{\"a\":2,\"b\":\"x", "a:bigint | json_cut_off (line 2)"},
       {"cut array", "[{\"a\":1},{\"a\"", "a:bigint | json_cut_off (line 1) | json_layout (a top-level array)"},
       {"latin-1", "{\"a\":\"caf\xE9\"}\n", "a:string | json_encoding (line 1)"},
       {"utf-16", std::string("\xFF\xFE{\0\"\0\xE9\0\"\0:\0001\0}\0", 16), "é:bigint | json_encoding (UTF-16LE)"},
       {"raw tab", "{\"a\":\"x\ty\"}\n", "a:string"},
       {"no whole record", "{\n  \"a\": [\n    {\"b\": 1},\n", "damaged"},
       {"trailing comma", "{\n  \"a\": 1,\n}\n", "damaged"},
       {"too deep", Repeated("{\"a\":", 101) + "1" + Repeated("}", 101), "past a limit"},
       {"too wide", "{" + Repeated("\"k#\":1,", 50'000) + "\"z\":1}", "past a limit"},
       {"too large", "{\"a\":\"" + std::string(11 << 20, 'x') + "\"}", "past a limit"}});
}

TEST(Json, SamplesLongFiles) {
  const std::string lines = Repeated("{\"id\":1000000}\n", 100'000);
  ExpectOutcomes(
      *kJson,
      {{"large record", "{\"a\":\"" + std::string(3 << 20, 'x') + "\",\"b\":1}", "a:string b:bigint"},
       {"large array", "[" + Repeated("{\"id\":#},", 1'200'000) + "{}]", "id:bigint | json_layout (a top-level array)"},
       {"tail", lines + "{\"id\":1.5}\n", "id:double"},
       {"cut tail", lines + "{\"id\":1", "id:bigint | json_cut_off (near the end)"}});
  const std::string hidden = lines + "{\"late\":true}\n?\n" + lines;
  EXPECT_EQ(Outcome(*kJson, hidden), "id:bigint");
  EXPECT_EQ(Outcome(*kJson, hidden, {.full_scan = true}), "id:bigint late:boolean | json_malformed (line 100002)");
  EXPECT_EQ(SampleOf(*kJson, hidden, {.full_scan = true}).records, 200'001);
  EXPECT_TRUE(SampleOf(*kJson, hidden).is_partial);
  EXPECT_FALSE(SampleOf(*kJson, hidden, {.full_scan = true}).is_partial);
  EXPECT_FALSE(SampleOf(*kJson, "{\"id\":1}\n{\"id\":2}").is_partial);
  EXPECT_NEAR(static_cast<double>(SampleOf(*kJson, lines).records), 100'000, 1);
  EXPECT_EQ(SampleOf(*kJson, lines).record_size, 15);
}

TEST(Json, JudgesWhetherADocumentOnlyWrapsItsList) {
  using enum Wrapping;
  const std::pair<std::string, std::optional<Wrapping>> cases[] = {
      {R"({"name":"Cup","matches":[{"a":1},{"a":2}]})", kLikely},
      {"{\n\"name\":\"Cup\",\n\"matches\":[{\"a\":1}]\n}", kLikely},
      {R"({"type":"FeatureCollection","id":"x","features":[{"type":"Feature"}]})", kLikely},
      {R"({"meta":{"n":1},"data":[{"id":1}],"errors":[]})", kLikely},
      {R"({"total_count":1,"items":[{"id":1}]})", kLikely},
      {R"({"name":"Cup","matches":[{"a":1}]})", kOpen},
      {R"({"name":"Cup","matches":[]})", kOpen},
      {R"({"order_id":1,"goods":[{"a":1},{"a":2}]})", kUnlikely},
      {R"({"customer":"Ann","items":[{"a":1},{"a":2}]})", kUnlikely},
      {R"({"id":1,"tags":["a","b"]})", std::nullopt},
      {R"({"nodes":[{"a":1},{"a":2}],"edges":[{"b":1},{"b":2}]})", std::nullopt},
      {R"({"owner":"1","logEvents":[{"a":1},{"a":2}]})", std::nullopt},
      {Repeated("{\"data\":[{\"a\":1},{\"a\":2}]}\n", 2), std::nullopt},
      {Repeated("{\"data\":[" + Repeated("{\"a\":#},", 2'000) + "{}]}\n", 2), std::nullopt},
  };
  for (const auto& [bytes, expected] : cases) {
    const std::optional<Wrapper> wrapper = WrapperOf(*SampleOf(*kJson, bytes).classification);
    EXPECT_EQ(wrapper.transform([](const Wrapper& it) { return it.wrapping; }), expected) << bytes.substr(0, 80);
  }
}

TEST(Json, ReadsCloudTrail) {
  const Sample trail = SampleOf(*kJson, R"({"Records":[{"eventVersion":"1.08","eventSource":"s3.amazonaws.com",
      "requestParameters":{"bucketName":"b"},"newField":{"a":1}},{"eventVersion":"1.08"}]})");
  EXPECT_EQ(trail.classification->format, "cloudtrail");
  EXPECT_EQ(trail.classification->storage.input_format, "com.amazon.emr.cloudtrail.CloudTrailInputFormat");
  EXPECT_EQ(trail.records, 2);
  const std::string columns = ColumnsText(trail.classification->columns);
  EXPECT_TRUE(columns.contains(" requestParameters:string ") && columns.ends_with(" newField:string")) << columns;
  EXPECT_EQ(trail.classification->notes.at(0).code, "cloudtrail_engine");
  EXPECT_EQ(Outcome(*kJson, R"({"Records":[{"eventVersion":"2.1","eventSource":"aws:s3"}]})"),
            "Records:array<struct<eventVersion:string,eventSource:string>>");
}

std::string WithPath(std::string_view path, std::string bytes) {
  return Outcome(*Must(MakeJsonClassifier(Json::Object{{"JsonPath", path}})), std::move(bytes));
}

TEST(JsonPath, FindsRecords) {
  const std::string page = R"({"n":2,"skip":{"items":[1]},"items":[{"id":1,"t":["a"]},{"id":2,"x":true}]})";
  EXPECT_EQ(WithPath("$.items[*]", page), "id:bigint t:array<string> x:boolean | json_path");
  EXPECT_EQ(WithPath("$['items'][1]", page + "\n" + page), "id:bigint x:boolean | json_path");
  EXPECT_EQ(WithPath("$.items[*].id", page), "record:bigint | json_path");
  EXPECT_EQ(WithPath("$.*", R"({"u1":{"a":1},"u2":{"b":2}})"), "a:bigint b:bigint | json_path");
  EXPECT_EQ(WithPath("$[*]", "[\n{\"id\":1}\n]"), "id:bigint");
  EXPECT_EQ(WithPath("$[*]", "{\"id\":1}"), "not mine");
  EXPECT_EQ(WithPath("$.other", page), "not mine");
  EXPECT_EQ(WithPath("$.d[*]", "{\"d\":[" + Repeated("{\"id\":#},", 1'200'000) + "{}]}"), "id:bigint | json_path");
}

TEST(JsonPath, RefusesWhatItCannotApply) {
  for (const char* path : {"", "items", "$..a", "$.", "$[", "$[1:2]", "$[?(@.a)]", "$['a'", "$['a','b']", "$a"}) {
    EXPECT_EQ(ErrorOf(MakeJsonClassifier(Json::Object{{"JsonPath", path}})).kind, ErrorKind::kInvalidInput) << path;
  }
}

}  // namespace
}  // namespace limno
