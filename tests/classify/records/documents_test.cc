#include "classify/bson/bson_classifier.h"
#include "classify/ion/ion_classifier.h"
#include "classify/json/json_classifier.h"
#include "classify/logs/logs_classifier.h"
#include "classify/xml/xml_classifier.h"
#include "outcome.h"
#include "support/packing.h"

namespace limno {
namespace {

using namespace classify;
using namespace objects;

using namespace std::string_literals;

const std::string kDeclaration = "<?xml version=\"1.0\"?>\n";

TEST(Xml, FindsRowsAndTheirFields) {
  ExpectOutcomes(
      *MakeXmlClassifier(),
      {{"repeated child",
        kDeclaration + R"(<shop xmlns="urn:a"><item id="1"><price unit="EUR">2.5</price><tag>a</tag><tag>b</tag></item>
          <item id="2"><price>3</price><on> 2024-01-02 </on><zip>00420</zip><none/></item></shop>)",
        "_id:bigint price:struct<_unit:string,_VALUE:double> tag:array<string> on:date zip:string none:string | "
        "format_engine"},
       {"one row", "<rows><row><a>1</a></row></rows>", "a:bigint | format_engine"},
       {"attributes only", R"(<rows><row a="1"/><row b="x"/></rows>)", "_a:bigint _b:string | format_engine"},
       {"the root", "<order><id>1</id><to><city>Alba</city></to></order>",
        "id:bigint to:struct<city:string> | format_engine"},
       {"wrapped", "<rss><channel><title>t</title><item><n>1</n></item><item><n>2</n></item></channel></rss>",
        "n:bigint | format_engine | xml_outside_rows (<title> beside <item>)"},
       {"many documents", Repeated(kDeclaration + "<e><n>#</n></e>\n", 500) + "<e><x>true</x></e>",
        "n:bigint x:boolean | format_engine"},
       {"mixed content", "<r><p><t>a <b>1</b> c</t></p></r>", "_VALUE:string b:bigint | format_engine"},
       {"cdata and entities", "<!DOCTYPE r [<!ENTITY n '12'>]><r><a>&n;<![CDATA[.5]]></a><b>&amp;</b></r>",
        "a:double b:string | format_engine"},
       {"cyrillic", "<?xml version='1.0' encoding='windows-1251'?><r><\xF7>1</\xF7></r>", "ч:bigint | format_engine"},
       {"windows", "<?xml version='1.0' encoding='windows-1252'?><r><a>\x80</a></r>", "a:string | format_engine"},
       {"utf-16", "\xFF\xFE<\0r\0 \0a\0=\0'\0x\0'\0/\0>\0"s, "_a:string | format_engine"},
       {"longer than the sample", "<r>" + Repeated("<i><n>#</n></i>", 200'000) + "</r>", "n:bigint | format_engine"},
       {"cut off", "<r>\n<i><n>1</n></i>\n<i><n>2</n></i>\n<i><n",
        "n:bigint | format_engine | damaged_records (line 4: unclosed token)"},
       {"no whole row", kDeclaration + "<r><a>1</b></r>", "damaged"},
       {"a web page", "<!DOCTYPE html>\n<html><body><p>a</p></body></html>", "not mine"}});
}

TEST(Xml, IsSafeWithHostileFiles) {
  std::string entities = "<!ENTITY e0 'ha'>";
  for (int i = 1; i < 12; ++i)
    entities += fmt::format("<!ENTITY e{} '{}'>", i, Repeated(fmt::format("&e{};", i - 1), 10));
  ExpectOutcomes(*MakeXmlClassifier(),
                 {{"external entity", "<!DOCTYPE r [<!ENTITY x SYSTEM 'absent.txt'>]><r><a>1&x;</a></r>",
                   "a:bigint | format_engine"},
                  {"expansion in text", "<!DOCTYPE r [" + entities + "]><r><a>&e11;</a></r>", "past a limit"},
                  {"expansion in an attribute", "<!DOCTYPE r [" + entities + "]><r a='&e11;'/>", "past a limit"},
                  {"depth", Repeated("<a>", 5000), "past a limit"},
                  {"endless tag", "<r><a b='" + std::string(11 << 20, 'x'), "past a limit"}});
}

TEST(Xml, TakesTheRowTagFromAClassifier) {
  const auto classifier = Must(MakeXmlClassifier(R"({"Classification":"books","RowTag":"book"})"_json));
  const Sample sample = SampleOf(*classifier, "<l><s><x:book><n>1</n></x:book></s><book><t>a</t></book><o/><o/></l>");
  EXPECT_EQ(sample.classification->format, "books");
  EXPECT_EQ(ColumnsText(sample.classification->columns), "n:bigint t:string");
  EXPECT_EQ(sample.classification->storage.table_parameters.at("rowTag"), "book");
  EXPECT_EQ(sample.records, 2);
  EXPECT_EQ(Outcome(*classifier, "<l><film><n>1</n></film></l>"), "not mine");
  EXPECT_EQ(ErrorOf(MakeXmlClassifier(R"({"Classification":"b","RowTag":"<book>"})"_json)).kind,
            ErrorKind::kInvalidInput);
  EXPECT_EQ(ErrorOf(MakeXmlClassifier(R"({"RowTag":"book"})"_json)).kind, ErrorKind::kInvalidInput);
}

std::string Little(std::uint64_t number, std::size_t size) { return {reinterpret_cast<const char*>(&number), size}; }
std::string Document(const std::string& elements) { return Little(elements.size() + 5, 4) + elements + '\0'; }
std::string Element(char type, const std::string& name, const std::string& value) { return type + name + '\0' + value; }

TEST(Bson, KeepsNativeTypes) {
  const std::string text = Little(2, 4) + "x\0"s;
  const std::string one = Document(Element(0x10, "n", Little(1, 4)));
  std::string deep = one;
  for (int i = 0; i < 200; ++i) deep = Document(Element(0x03, "d", deep));
  ExpectOutcomes(
      *MakeBsonClassifier(),
      {{"types",
        Document(Element(0x07, "_id", std::string(12, 'i')) + Element(0x01, "d", Little(0, 8)) +
                 Element(0x02, "s", text) + Element(0x05, "raw", Little(1, 4) + "\0b"s) + Element(0x08, "b", "\1") +
                 Element(0x09, "at", Little(5, 8)) + Element(0x0A, "nil", "") + Element(0x0B, "re", "a+\0i\0"s) +
                 Element(0x13, "price", Little(1250, 8) + Little(0x303CULL << 48, 8)) +
                 Element(0x04, "list", Document(Element(0x03, "0", one)))),
        "_id:string d:double s:string raw:binary b:boolean at:timestamp nil:string re:string price:decimal(21,2) "
        "list:array<struct<n:bigint>> | format_engine"},
       {"several", one + Document("") + Document(Element(0x02, "s", text)), "n:bigint s:string | format_engine"},
       {"cut off", one + one.substr(0, 9), "n:bigint | format_engine | damaged_records (byte 12)"},
       {"by chance", Little(12, 4) + "\x02" + "abcdef\0"s, "not mine"},
       {"too deep", deep, "past a limit"}});
}

TEST(Ion, ReadsText) {
  ExpectOutcomes(
      *MakeIonClassifier(),
      {{"types", R"(// orders
          order::{id: 1_000, 'unit price': 12.50, f: 1e0, at: 2024-01-02T03:04Z, s: sym, l: '''a''' '''b''', /* c */
          "raw": {{ "}}" }}, n: null.int, xs: [0x1F, -2,], op: (+ a b), big: 40000000000000000011})",
        "id:bigint unit price:decimal(21,2) f:double at:timestamp s:string l:string raw:binary n:string "
        "xs:array<bigint> op:array<string> big:decimal(20,0) | format_engine"},
       {"an export of DynamoDB", Repeated("$ion_1_0 {Item:{id:#.,tags:$dynamodb_SS::[\"a\"],on:true}}\n", 40'000),
        "Item:struct<id:decimal(19,0),tags:array<string>,on:boolean> | format_engine"},
       {"symbol table", "$ion_1_0 $ion_symbol_table::{symbols:[\"x\"]} {a:1}", "a:bigint | format_engine"},
       {"cut off", "{a:1}\n{a:2}\n{a:", "a:bigint | format_engine | damaged_records (line 3)"},
       {"printed by Python", "{'a': 1, 'on': True}\n", "a:bigint on:string(boolean) | python_records"},
       {"no whole value", "$ion_1_0 {a:1 b}", "damaged"},
       {"too deep", "{a:" + Repeated("[", 5000), "past a limit"}});
}

TEST(Ion, ReadsBinary) {
  const std::string marker = "\xE0\x01\x00\xEA"s;
  const std::string names_a_b =
      "\xE9\x81\x83\xD6\x87\xB4\x81"
      "a"
      "\x81"
      "b";
  const std::string appends_c =
      "\xEA\x81\x83\xD7\x86\x71\x03\x87\xB2\x81"
      "c";
  const std::string imports_two_then_z =
      "\xED\x81\x83\xDA\x86\xB4\xD3\x88\x21\x02\x87\xB2\x81"
      "z";
  const std::string record = "\xD8\x8A\x21\x07\x8B\x53\xC2\x04\xE2";  // {a: 7, b: 12.50}
  const std::string start = marker + names_a_b + record;
  ExpectOutcomes(*MakeIonClassifier(), {{"local symbols", start, "a:bigint b:decimal(21,2) | format_engine"},
                                        {"appended symbols", start + appends_c + "\x00\xD4\x8C\xB2\x11\x0F"s,
                                         "a:bigint b:decimal(21,2) c:array<boolean> | format_engine"},
                                        {"shared symbols", marker + imports_two_then_z + "\xD5\x8A\x11\x8C\x81x",
                                         "$10:boolean z:string | format_engine"},
                                        {"cut off", start + "\xD8\x8A",
                                         "a:bigint b:decimal(21,2) | format_engine | damaged_records (byte 23)"},
                                        {"no whole value", marker + "\xF0", "damaged"}});
}

TEST(BuiltIns, LeaveDelimitedTextAlone) {
  const std::unique_ptr<Classifier> classifiers[] = {MakeJsonClassifier(), MakeBsonClassifier(), MakeXmlClassifier(),
                                                     MakeIonClassifier(), MakeLogsClassifier()};
  for (const std::string cell : {"id",
                                 "[id]",
                                 "[1]",
                                 "[1",
                                 "[]",
                                 "[",
                                 "[\"a\"]",
                                 "[{\"a\":1}]",
                                 "[2024-01-02 03:04]",
                                 "{",
                                 "{}",
                                 "{id}",
                                 "{a:1}",
                                 "{\"a\":1}",
                                 "{\"a\"}",
                                 "<",
                                 "<id>",
                                 "<5",
                                 "<a/>",
                                 "<b>x</b>",
                                 "<a><b>1</b></a>",
                                 "<a href='x'>",
                                 "<!-",
                                 "2024-01-02T03:04:05Z",
                                 "#id"}) {
    for (const std::string rest : {",name\n1,a\n2,b\n", "\tname\n1\ta\n", ";5\n", "|x"}) {
      for (const auto& classifier : classifiers) {
        EXPECT_EQ(Outcome(*classifier, cell + rest), "not mine") << cell + rest;
        EXPECT_EQ(Outcome(*classifier, Repeated(cell + rest.front() + "#\n", 300)), "not mine") << cell + rest.front();
      }
    }
  }
}

TEST(BuiltIns, ReportCompression) {
  const Sample sample = SampleOf(*MakeJsonClassifier(), Pack("gzip", {Repeated("{\"id\":#}\n", 500)}));
  EXPECT_EQ(sample.classification->compression, Compression::kGzip);
  EXPECT_EQ(sample.records, 500);
}

}  // namespace
}  // namespace limno
