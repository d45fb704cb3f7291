#include <gtest/gtest.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/finding.h"
#include "base/text.h"
#include "support/results.h"

namespace limno {
namespace {

TEST(Json, KeepsOrderAndValuesThroughText) {
  const std::string text = R"({"z":[1,-2.5,true,null],"a":{"q":"say \"é\"\n\u0001"},"e":{},"f":[]})";
  EXPECT_EQ(Must(Json::Parse(text)).Dump(), text);
}

TEST(Json, ReadsMissingMembersAsEmpty) {
  const Json json = R"({"a":{"b":"x"}})"_json;
  EXPECT_EQ(json["a"]["b"].text(), "x");
  EXPECT_EQ(json["a"]["b"]["c"]["d"].text(), "");
  EXPECT_EQ(json["a"].integer(7), 7);
}

TEST(Json, ComparesObjectsInAnyOrder) {
  EXPECT_EQ(R"({"a":1,"b":[2.0]})"_json, R"({"b":[2],"a":1})"_json);
  EXPECT_NE(R"({"a":1,"b":2})"_json, R"({"b":1,"a":2})"_json);
}

TEST(Json, WritesValidTextForAnyBytes) { EXPECT_EQ(Json("caf\xe9 \xf0\x9f").Dump(), "\"caf\uFFFD \uFFFD\uFFFD\""); }

TEST(Json, RefusesDeepNesting) {
  EXPECT_FALSE(Json::Parse(std::string(600, '[') + std::string(600, ']')));
  EXPECT_TRUE(Json::Parse(std::string(400, '[') + std::string(400, ']')));
}

TEST(Text, PercentCodingRoundTrips) {
  EXPECT_EQ(PercentEncode("a b/é%", "/"), "a%20b/%C3%A9%25");
  EXPECT_EQ(PercentDecode("a%20b/%c3%A9%25 100% %2"), "a b/é% 100% %2");
  EXPECT_EQ(PercentDecode("%2F"), "/");
}

TEST(Text, ControlCharactersAreSpelledOut) { EXPECT_EQ(Printable("a\n\x1b[2J\u009bé"), "a\\n\\x1b[2J\\u009bé"); }

TEST(Text, TruncatesBetweenCharacters) { EXPECT_EQ(Truncate("aéé", 4), "aé"); }

TEST(Digest, MatchesPublishedVectors) {
  EXPECT_EQ(Hex(Sha256("abc")).substr(0, 16), "ba7816bf8f01cfea");
  EXPECT_EQ(Hex(HmacSha256("Jefe", "what do ya want for nothing?")).substr(0, 16), "5bdcc146bf60754e");
  EXPECT_EQ(Base64("fooba"), "Zm9vYmE=");
  EXPECT_EQ(FromBase64("Zm9vYmE="), "fooba");
  EXPECT_EQ(FromBase64("Zm9*"), std::nullopt);
}

TEST(Bytes, ReadingPastTheEndIsNoticed) {
  std::string bytes;
  AppendVarint(bytes, 300);
  AppendSized(bytes, "hello");
  ByteReader in(std::string_view(bytes).substr(0, bytes.size() - 1));
  EXPECT_EQ(in.Varint(), 300U);
  EXPECT_EQ(in.Sized(), "");
  EXPECT_FALSE(in.ok());
}

TEST(Clock, FormatsAndParsesUtc) {
  EXPECT_EQ(FormatTime(1'714'521'600'000), "2024-05-01T00:00:00Z");
  EXPECT_EQ(ParseTime("20240501T000000Z", "%Y%m%dT%H%M%SZ"), 1'714'521'600'000);
  EXPECT_EQ(ParseTime("20240501", "%Y%m%dT%H%M%SZ"), std::nullopt);
}

TEST(Findings, SimilarOnesFoldAndTheWorstComesFirst) {
  const Note loose{.code = "loose_files", .severity = Severity::kError};
  const auto folded =
      FoldFindings({{{.code = "guess"}, "t", 1, {"g"}}, {loose, "t", 2, {"b"}}, {loose, "t", 1, {"a"}}});
  ASSERT_EQ(folded.size(), 2U);
  EXPECT_EQ(folded[0], (Finding{loose, "t", 3, {"a", "b"}}));
  EXPECT_EQ(FindingFromJson(ToJson(folded[0])), folded[0]);
}

}  // namespace
}  // namespace limno
