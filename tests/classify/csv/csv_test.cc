#include <gtest/gtest.h>

#include <random>

#include "base/text.h"
#include "classify/csv/csv_classifier.h"
#include "support/packing.h"
#include "support/results.h"
#include "support/samples.h"

namespace limno {
namespace {

using namespace classify;
using namespace objects;

using namespace std::string_literals;

// "[;] quoted skip 1+1 | id:bigint shop:string | blank_lines(line 3)". A comma and one sure header line go unsaid.
std::string Describe(const std::optional<Sample>& sample) {
  if (!sample) return "UNKNOWN";
  const Classification& found = *sample->classification;
  const Dialect& dialect = *found.dialect;
  std::string text;
  if (dialect.delimiter != ",") text += "[" + dialect.delimiter + "] ";
  if (dialect.quoted) text += dialect.quote == '"' ? "quoted " : fmt::format("quoted{} ", dialect.quote);
  if (dialect.escape != '\0') text += "escaped ";
  if (dialect.title_lines != 0 || dialect.header_lines != 1)
    text += fmt::format("skip {}+{} ", dialect.title_lines, dialect.header_lines);
  if (dialect.footer_lines != 0) text += fmt::format("footer {} ", dialect.footer_lines);
  if (dialect.header == Header::kLikely) text += "likely ";
  if (dialect.header == Header::kUnlikely) text += "unlikely ";
  text += (text.empty() ? "" : "| ") + ColumnsText(found.columns);
  for (std::size_t i = 0; i < found.notes.size(); ++i)
    text += fmt::format(" | {}({})", found.notes[i].code, sample->details[i]);
  return text;
}

std::optional<Sample> Classify(const std::string& bytes, const SampleLimits& limits = {}) {
  return Must(ClassifyBytes(*MakeCsvClassifier(), bytes, limits));
}

std::string Repeat(std::string_view text, std::size_t times) {
  std::string repeated;
  while (times-- > 0) repeated += text;
  return repeated;
}

std::string Utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8}) bytes += static_cast<char>(unit >> shift);
  }
  return bytes;
}

void ExpectAll(std::initializer_list<std::pair<std::string, const char*>> cases) {
  for (const auto& [bytes, expected] : cases)
    EXPECT_EQ(Describe(Classify(bytes)), expected) << Printable(bytes.substr(0, 200));
}

TEST(Csv, Delimiters) {
  ExpectAll({
      {"a,b\n1,x\n", "a:bigint b:string"},
      {"a,b\r\n1,2\r\n", "a:bigint b:bigint"},
      {"a,b\r1,2", "a:bigint b:bigint"},
      {"a\tb\n1\tx, y, z\n", "[\t] | a:bigint b:string"},
      {"a|b\n1|x,y\n", "[|] | a:bigint b:string"},
      {"a\001b\n1\001x\002y\n", "[\x01] | a:bigint b:string"},
      {"sep=;\na,b;c\n1,x;2\n", "[;] skip 1+1 | a,b:string c:bigint"},
      {"1,5;2,25\n3,5;4\n", "[;] skip 0+0 | col0:string(double) col1:string(double) | decimal_comma(column col0)"},

      {"x.png\t1,2,3\t4,5,6\ny.png\t7,8,9\t1,2,3\n", "[\t] skip 0+0 unlikely | col0:string col1:string col2:string"},
      {"1,a|b|c|d\n2,e|f|g|h\n", "skip 0+0 | col0:bigint col1:string"},
      {"1;[2,3,4]\n2;[5,6,7]\n", "[;] skip 0+0 | col0:bigint col1:string"},
      {"1,a;\n2,b;\n", "skip 0+0 | col0:bigint col1:string"},
      {"x y\n1 2.5\n3 4\n", "[ ] | x:bigint y:double"},
      {"ann:x:1000:/home/ann\nbob:x:1001:/home/bob\n",
       "[:] skip 0+0 | col0:string col1:string col2:bigint col3:string"},
      {"id^name\n1^Ann Lee\n2^Bob\n", "[^] | id:bigint name:string"},
      {"id||name\n1||Ann\n", "[||] | id:bigint name:string | multi_character_delimiter(||)"},
      {"1::Up (2009)::4\n2::It: Part 2::5\n",
       "[::] skip 0+0 | col0:bigint col1:string col2:bigint | multi_character_delimiter(::)"},
      {"id~|~name\n1~|~Ann\n", "[~|~] | id:bigint name:string | multi_character_delimiter(~|~)"},
      {"  x    y\n  1  2.5\n 10   -4\n", "[ ] | x:bigint y:double | aligned_columns()"},
      {"a, b\n1, 2\n", "a:bigint b:string(bigint) | formatted_values(column b)"},
  });
}

TEST(Csv, OneColumn) {
  ExpectAll({
      {"zip\n00420\n", "[] | zip:string"},
      {"card\n40000000000000000011\n", "[] | card:string"},
      {"n\n1\n\n2\n", "[] | n:bigint"},
      {"name\nAnn Lee\nBob Ray\n", "[] likely | name:string"},
      {"Ann Lee\nBob Ray\nCy Orr\n", "[] skip 0+0 unlikely | col0:string"},
      {"topic\nrent\nparking\nlifts|stairs\n", "[] likely | topic:string"},
      {"room\nHall 1\nHall 2\n", "[] likely | room:string"},
      {"2024-01-02 03:04:05\n2024-01-03 03:04:05\n", "[] skip 0+0 | col0:timestamp"},
      {"10:15:00\n11:45:30\n", "[] skip 0+0 | col0:string"},
      {"https://example.com/a\nhttps://example.com/b\n", "[] skip 0+0 | col0:string"},
      {"$5\n$6\n$7\n", "[] skip 0+0 | col0:string"},
      {"price\n1,5\n2,25\n", "[\x01] | price:string(double) | decimal_comma(column price)"},
      {"comment\nIt came late, but it was whole.\nI would order from them again.\n", "[\x01] likely | comment:string"},
  });
}

TEST(Csv, Quotes) {
  ExpectAll({
      {"\"id\",\"addr\"\n\"1\",\"4 Mill Rd, Alba\"\n", "quoted | id:bigint addr:string"},
      {"id,name,age\n1,\"Ash, B\",\n2,\"Cy\",40\n", "quoted | id:bigint name:string age:bigint"},
      {"\"id\",\"n\"\n1,2\n", "id:bigint n:bigint"},
      {"id,say\n1,\"a \"\"b\"\", c\"\n", "quoted | id:bigint say:string"},
      {"id,say\n1,\"a \\\"b\\\", c\"\n", "quoted escaped | id:bigint say:string"},
      {"id,say\n1,a\\, b\n2,c\\, d\n", "escaped | id:bigint say:string"},
      {"id,dir,n\n1,\"C:\\tmp\\\",2\n", "quoted | id:bigint dir:string n:bigint"},
      {"id,name\n1,'Ash, B'\n2,'Cy'\n", "quoted' | id:bigint name:string"},
      {"id,name\n1,'Tis so\n2,Jones'\n", "id:bigint name:string"},
      {"|a, b|,1\n|c|,2\n", "quoted| skip 0+0 | col0:string col1:bigint"},
      {"id,item\n1,5\" nail\n", "id:bigint item:string"},
      {"id,item\n1,5\" nail\n2,\"a, b\"\n", "quoted | id:bigint item:string | stray_quote(line 2)"},
      {"id,say,n\n1,\"a \"b\", c\",2\n", "quoted | id:bigint say:string n:bigint | stray_quote(line 2)"},
      {"id,note\n1,\"first\nsecond\"\n", "quoted | id:bigint note:string | multiline_record(line 2)"},
      {"id,note\n1,ok\n2,\"cut\n3,\"whole\"\n", "quoted | id:bigint note:string | unclosed_quote(line 3)"},
      {"id\tsize\tn\n1\t\"\t2\n2\t5\t3\n3\t\"\t4\n", "[\t] | id:bigint size:string n:bigint"},
  });
}

TEST(Csv, Headers) {
  ExpectAll({
      {"team,city\nOtters,Alba\n", "likely | team:string city:string"},
      {"team,city\nWrens,Cael\n", "likely | team:string city:string"},
      {"Plant,Habitat\nfern,shade\nreed,marsh\n", "likely | plant:string habitat:string"},
      {"Otters,Alba\nWrens,Cael\n", "skip 0+0 unlikely | col0:string col1:string"},
      {"red,S\nblue,M\nred,M\n", "skip 0+0 unlikely | col0:string col1:string"},
      {"red,S\nblue,S\nred,M\n", "skip 0+0 | col0:string col1:string"},
      {"id,name\n", "likely | id:string name:string"},
      {"1,Ann\n2,Bob\n", "skip 0+0 | col0:bigint col1:string"},
      {"Ann,NA\nBob,2\n", "skip 0+0 | col0:string col1:bigint"},
      {"Alba,none yet\nAlba,1\nAlba,2\n", "skip 0+0 unlikely | col0:string col1:string"},
      {"name,age\nAnn,unknown\nBob,3\nCy,4\n", "name:string age:string"},
      {"shop,2019,2020\nAlba,1.5,25\nCael,3,4\n", "shop:string 2019:double 2020:bigint"},
      {"Ann,1990,2020\nBob,1985,2001\n", "skip 0+0 | col0:string col1:bigint col2:bigint"},
      {"shop,2024-01-01,2024-01-02\nAlba,1,2\n", "shop:string 2024-01-01:bigint 2024-01-02:bigint"},
      {",0,1\n0,2.5,3\n1,4,5\n", "col0:bigint 0:double 1:bigint"},
      {"0,1,2\n0.5,0.25,x\n0.7,0.2,y\n", "0:double 1:double 2:string"},
      {"0,1,2\n1,5,7\n", "skip 0+0 | col0:bigint col1:bigint col2:bigint"},
      {"shop,1,2,3\nAlba,0.5,2.5,4.5\nCael,1.5,2,3\n", "shop:string 1:double 2:double 3:double"},
      {"shop,1,2,3,4,5,6,7\nAlba,9,8,7,6,5,4,3\n",
       "shop:string 1:bigint 2:bigint 3:bigint 4:bigint 5:bigint 6:bigint 7:bigint"},
      {"Alba,1,2,3\nCael,4,5,6\n", "skip 0+0 | col0:string col1:bigint col2:bigint col3:bigint"},
      {",n,n\n,sum,max\nshop,,\nAlba,1,2\nCael,3,4\n", "skip 0+3 | shop:string n sum:bigint n max:bigint"},
      {",n\n0,5\n1,6\n", "col0:bigint n:bigint"},
      {" Id ,,id,id_2,\"Two\nLines\"\n1,2,3,4,5\n",
       "skip 0+2 | id:bigint col1:bigint id_3:bigint id_2:bigint two lines:bigint"},
      {"t,rain\ns,mm\n1,2\n2,3\n", "skip 0+2 | t s:bigint rain mm:bigint"},
      {"id,shop,mass\n,,kg\n1,Alba,2\n", "skip 0+2 | id:bigint shop:string mass kg:bigint"},
      {",Sales,,Costs,\nshop,q1,q2,q1,q2\nAlba,1,2,3,4\n",
       "skip 0+2 | shop:string sales q1:bigint sales q2:bigint costs q1:bigint costs q2:bigint"},
      {"a,b\n---,---\n\n1,2\n", "skip 0+3 | a:bigint b:bigint"},
      {"# made today\n# x,y\n1,2\n", "skip 1+1 | x:bigint y:bigint"},
      {"#,name\n1,Ann\n", "#:bigint name:string"},
      {"#fff,1\n#000,2\nred,3\n#f00,4\n", "skip 0+0 | col0:string col1:bigint"},
      {"\"x\",\"y\"\n\"r1\",1,2\n\"r2\",3,4\n", "quoted | row_name:string x:bigint y:bigint | row_names(line 1)"},
      {"x y\n1 2.5 7\n2 3.5 8\n3 4 9\n", "[ ] | row_name:bigint x:double y:bigint | row_names(line 1)"},
      {"id,y\n1,2.5,7\n2,3.5,8\n", "id:bigint y:double col2:bigint | short_header(line 1)"},
      {"a,b\n1,2,\n3,4,\n", "a:bigint b:bigint"},
      {"a,b,\n1,2,\n", "a:bigint b:bigint col2:string"},
  });
}

TEST(Csv, TitlesAndFooters) {
  ExpectAll({
      {"Export of 2024-05-01\nid;shop;price\n1;Alba;2.5\n",
       "[;] skip 1+1 | id:bigint shop:string price:double | title_skipped(1 line)"},
      {"\n\na,b\n1,2\n", "skip 2+1 | a:bigint b:bigint"},
      {"Sales,,\n,,\nid,shop,n\n1,Alba,2\n", "skip 2+1 | id:bigint shop:string n:bigint | title_skipped(2 lines)"},
      {"Sales, by shop\n\nshop,n\nAlba,2\n", "skip 2+1 | shop:string n:bigint | title_skipped(2 lines)"},
      {"Teams\nteam,city\nOtters,Alba\n", "skip 1+1 likely | team:string city:string | title_skipped(1 line)"},
      {"Station,Alba\nYear,2020\nBy,Lee\nt,rain\n1,2\n2,3\n3,4\n",
       "skip 3+1 | t:bigint rain:bigint | title_skipped(3 lines)"},
      {"Station,Alba\nYear,2020\n\n1,2,3\n4,5,6\n",
       "skip 3+0 | col0:bigint col1:bigint col2:bigint | title_skipped(3 lines)"},
      {Repeat("gain,5\n", 40) + "t,x,y\n" + Repeat("1,2,3\n", 90),
       "skip 40+1 | t:bigint x:bigint y:bigint | title_skipped(40 lines)"},
      {"% made today\n% x y z\n1 2\n3 4\n", "[ ] skip 2+0 | col0:bigint col1:bigint"},
      {"figs,bread,jam\nlimes,rice\nmilk\nfigs,rice\nmilk,butter\n",
       "skip 0+0 unlikely | col0:string col1:string col2:string | short_rows(line 2)"},
      {"a,b\n1,2\n" + Repeat(",\n", 500), "footer 500 | a:bigint b:bigint | footer_skipped(line 3)"},
      {"1,,\n2,3,4\n5,6,7\n", "skip 0+0 | col0:bigint col1:bigint col2:bigint"},
      {"a,b\n1,2\n\n\n", "footer 2 | a:bigint b:bigint"},
      {"id,n\n1,2\n2,3\nTotal,5\n\nSource: the tills\n", "footer 3 | id:bigint n:bigint | footer_skipped(line 4)"},
      {"name,n\nAnn,2\nBob Ray,\n", "name:string n:bigint"},
  });
}

TEST(Csv, TotalsAndTrailers) {
  const std::string numbered = "id,shop,n\n" + Repeat("7,Alba,2\n", 5);
  const char* const without_last = "footer 1 | id:bigint shop:string n:bigint | footer_skipped(line 7)";
  ExpectAll({
      {numbered + "Gesamt,,3\n", without_last},
      {numbered + ",Total:,3\n", without_last},
      {numbered + ",,10\n", without_last},
      {numbered + "Yhteensä,all,10\n", without_last},
      {numbered + "TRAILER,5\n", without_last},
      {numbered + "Record count:,5,\n", without_last},
      {numbered + ",,11\n", "id:bigint shop:string n:bigint"},
      {numbered + "Unknown,,3\n", "id:string shop:string n:bigint"},
      {numbered + "A17,5\n", "id:string shop:string n:bigint | short_rows(line 7)"},
      {numbered + "Subtotal,,10\n8,Cael,1\n", "id:string shop:string n:bigint | total_rows(line 7)"},
      {"shop,n\nAlba,2\nCael,3\nGrand Total,2.5\n", "footer 1 | shop:string n:bigint | footer_skipped(line 4)"},
      {"shop,n\nAlba,2.25\nCael,-3\nDorn,4\nEsk,5\nTOTAL,8.25\n",
       "footer 1 | shop:string n:double | footer_skipped(line 6)"},
      {"firm,n\nBP,1\nShell,2\nTotal,5\n", "firm:string n:bigint | total_rows(line 4)"},
      {"sex,n\nF,1\nM,2\nTotal,3\nF,2\nM,2\nTotal,4\n", "sex:string n:bigint | total_rows(line 4)"},
      {"name,n\nAnn,1\nBob,2\n,3\n", "name:string n:bigint"},
      {"id\n1\n2\n(2 rows)\n", "[] footer 1 | id:bigint | footer_skipped(line 4)"},
  });
}

TEST(Csv, EscapedLineBreaks) {
  ExpectAll({
      {"1\tAnn\t2\n2\ttwo\\\nlines\t3\n3\tCy\t4\n",
       "[\t] escaped skip 0+0 | col0:bigint col1:string col2:bigint | multiline_record(line 2)"},
      {"1|Ann\n2|a\\\nb\\\nc\n3|Cy\n", "[|] escaped skip 0+0 | col0:bigint col1:string | multiline_record(line 2)"},
      {"1,C:\\a\\\n2,C:\\b\\\n3,C:\\c\\\n", "skip 0+0 | col0:bigint col1:string"},
  });
}

TEST(Csv, FindsTheTableBelowAPreface) {
  const std::string numbers = Repeat("1,2,3\n", 6);
  ExpectAll({
      {"Site:,Alba\nRuns:,6\n1,2\n3,4\n", "skip 2+0 | col0:bigint col1:bigint | title_skipped(2 lines)"},
      {"Name:,Age:\nAnn,2\nBob,3\n", "name::string age::bigint"},
      {"Site,Alba,\nRuns,6,\nkind,n,m\nash,1,2\nelm,3,4\n",
       "skip 2+1 | kind:string n:bigint m:bigint | title_skipped(2 lines)"},
      {"Site,Alba\nDay,2020-01-02\nRuns,6\n\nash,1\nelm,2\nfir,3\noak,4\n",
       "skip 4+0 | col0:string col1:bigint | title_skipped(4 lines)"},
      {"site,lat,lon\nAlba,40.5,-3.5\nt,x,y\n" + numbers,
       "skip 2+1 | t:bigint x:bigint y:bigint | title_skipped(2 lines)"},
      {"Rain\nt,mm\n\n1,2\n3,4\n5,6\n", "skip 1+2 | t:bigint mm:bigint | title_skipped(1 line)"},
      {"Rain at the north probe\nRate: 50 Hz\nmm\n1.5\n2.5\n3\n", "[] skip 2+1 | mm:double | title_skipped(2 lines)"},
      {"Rain at the north probe\n1,0\n2,0\n3,0\n", "skip 1+0 | col0:bigint col1:bigint | title_skipped(1 line)"},
      {"Rain at the north probe\n" + Repeat("1 2.5\n", 6),
       "[ ] skip 1+0 | col0:bigint col1:double | title_skipped(1 line)"},
      {"@relation r\n@attribute a {x,y,z}\n@data\n" + numbers, "skip 3+0 | col0:bigint col1:bigint col2:bigint"},
      {"/* made by\n the logger */\nt,x,y\n" + numbers,
       "skip 2+1 | t:bigint x:bigint y:bigint | title_skipped(2 lines)"},
      {Repeat("gain=5\n", 20) + "t,x,y\n" + numbers,
       "skip 20+1 | t:bigint x:bigint y:bigint | title_skipped(20 lines)"},
      {"# t,x,y\n#-----\n" + numbers, "skip 0+2 | t:bigint x:bigint y:bigint"},
  });
}

TEST(Csv, TellsDelimitersFromPartsOfValues) {
  ExpectAll({
      {"1 \t2.5  3\n4\t5.5   6\n", "[ ] skip 0+0 | col0:bigint col1:double col2:bigint | aligned_columns()"},
      {"1\t2 3 4\n5\t6 7 8\n", "[\t] skip 0+0 | col0:bigint col1:string"},
      {"1 2.5 \n3 4.5 \n", "[ ] skip 0+0 | col0:bigint col1:double"},
      {"id,text\n1,Late, but whole\n2,Good, cheap, fast\n3,Fine, thanks\n",
       "id:bigint text:string col2:string col3:string | ragged_rows(line 2)"},
      {"16%|3\n11%|4\n", "[|] skip 0+0 | col0:string col1:bigint"},
      {Repeat("cat_1.jpg indoor\ndog_2.jpg outdoor\n", 3), "[ ] skip 0+0 unlikely | col0:string col1:string"},
      {"name:city\n" + Repeat("Ann Lee:Alba\nBob:Cael\n", 3), "[:] likely | name:string city:string"},
      {Repeat("2024-01-02T03:04:05Z up\n2024-01-02T03:04:06Z going down\n", 3), "[] skip 0+0 | col0:string"},
      {"GO:0072\nGO:0318\nGO:0081\n", "[] skip 0+0 unlikely | col0:string"},
      {"fax\n+1 (555) 010-3457\n+1 (555) 010-3322\n+1 (555) 010-3000\n", "[] | fax:string"},
  });
}

TEST(Csv, EvenRowsAreATableWhateverTheirWording) {
  for (const char* row : {"[a],[b]\n", "a=1,b=2\n", "- ash,1\n", "f(1),g(2)\n", "<a>\t<b>\n", "{\"a\": 1}\t2\n",
                          "It came late that day.; It was whole all the same.\n"}) {
    const std::optional<Sample> sample = Classify(Repeat(row, 6));
    ASSERT_TRUE(sample) << row;
    EXPECT_EQ(sample->classification->columns.size(), 2) << row;
  }
  EXPECT_TRUE(Classify(Repeat("A lamp with a long brass arm\nThe chair that folds up flat\n", 10)));
  EXPECT_FALSE(Classify(Repeat("A lamp with a long brass arm stood by\nthe chair that folds up flat.\n", 10)));
  EXPECT_TRUE(Classify(
      "id,by,text\n" +
      Repeat("1,Ann,It came late\nbut it was whole, and so we kept it.\nWe may well order from them again.\n", 6)));
  EXPECT_FALSE(Classify(Repeat("draw(left, top);\n", 6)));
}

TEST(Csv, NotesWhatEnginesMisread) {
  ExpectAll({
      {"a,b\n1,2\n3,x,4\n5,6\n", "a:bigint b:string col2:bigint | ragged_rows(line 3)"},
      {"a,b,c\n1,2,3\n4,5\n6,7\n", "a:bigint b:bigint c:bigint | short_rows(line 3)"},
      {"name,n\nAnn,2\n\nBob,4\nCy,5\nDi,6\n", "name:string n:bigint | blank_lines(line 3)"},
      {"a,b\n1,2\n,\n3,4\n", "a:bigint b:bigint | empty_rows(line 3)"},
      {"a,b\n1,2\n# later\n3,4\n", "a:bigint b:bigint | comment_lines(line 3)"},
      {"a,b\n1,2\na,b\n3,4\n", "a:bigint b:bigint | repeated_header(line 3)"},
      {"a,b,c\n1,2,3\n4,5,6\n\nx,y\nk,7\n", "a:bigint b:bigint c:bigint | several_tables(line 5)"},
      {"a;b;c\n1,5;1.234;1.25\n", "[;] | a:string(double) b:string(double) c:double | decimal_comma(column a)"},
      {"shop;n\nAlba;1.500\nCael;800\n", "[;] | shop:string n:double | ambiguous_number(column n)"},
      {"m;n\n0.125;1.500\n", "[;] | m:double n:double"},
      {"day,n\n01/02/2024,1\n", "day:string(date) n:bigint | ambiguous_date(column day)"},
  });
}

TEST(Csv, Encodings) {
  ExpectAll({
      {"\xEF\xBB\xBF\"é\",b\n1,2\n", "é:bigint b:bigint"},
      {"caf\xE9,b\n1,2\n", "café:bigint b:bigint"},
      {"a,b\n1,x\n2,\xE9\n", "a:bigint b:string | not_utf8(line 3)"},
      {Utf16(u"\uFEFFé\tb\r\n1\t2\r\n", false), "[\t] | é:bigint b:bigint | utf16_encoding(UTF-16LE)"},
      {Utf16(u"id;b\n1;2\n", true), "[;] | id:bigint b:bigint | utf16_encoding(UTF-16BE)"},
      {"a,b\n1,caf\x8E\n", "a:bigint b:string | not_utf8(line 2) | encoding_guessed(line 2)"},
      {"a,b\n1,\x93\x8C\x8B\x9E\n", "a:bigint b:string | not_utf8(line 2) | encoding_guessed(line 2)"},
      {"a,b\n1,\x93Gr\xF6\xDF"
       "e\x94 \x80 5\n",
       "a:bigint b:string | not_utf8(line 2)"},
      {"id,name\n1,Ann\0\n"s, "id:bigint name:string"},
  });
}

TEST(Csv, OtherFilesAreUnknown) {
  std::mt19937 random(1);
  std::string noise;
  while (noise.size() < 300) noise += static_cast<char>(random());
  for (const std::string& bytes : {
           ""s,
           " \n\n"s,
           noise,
           "\0\1\2\3"s,
           "# only a comment\n"s,
           "This folder holds the nightly exports.\n"s,
           "If it fails, run the job again.\nWhen that is done, tell the team.\n"s,
           "# Exports\n\nThey are made each night.\n\n- orders\n- refunds\n"s,
           "| a | b |\n|---|---|\n| 1 | 2 |\n"s,
           "<!DOCTYPE html>\n<p>a, b</p>\n"s,
           "import os\n\ndef main(a, b):\n    return os.path.join(a, b)\n"s,
           "int f(int a, int b);\nint g(int a, int b);\n"s,
           "{\"a\":1,\"b\":2\n{\"a\":3,\"b\":4\n"s,
           "{'a': 1, 'at': date(2024, 5, 1)}\n{'a': 2, 'at': date(2024, 5, 2)}\n{'a': 3, 'at': date(2024, 5, 3)}\n"s,
           "host: db\nport: 5432\nuser: app\n"s,
       }) {
    EXPECT_EQ(Describe(Classify(bytes)), "UNKNOWN") << Printable(bytes);
  }
}

TEST(Csv, NoticesTheEscapesOfDatabaseDumps) {
  const auto is_noticed = [](const std::string& value, const std::string& other) {
    return Describe(Classify("1\tplain\t7\n2\t" + value + "\t" + other + "\n")).contains("escaped_values(line 2)");
  };
  for (const char* value : {R"(one\ntwo)", R"(a\tb)", R"(C:\\dir)"}) {
    EXPECT_TRUE(is_noticed(value, R"(\N)")) << value;
    EXPECT_FALSE(is_noticed(value, "8")) << value;
  }
  for (const char* value : {"plain", R"(C:\temp\dir)"}) EXPECT_FALSE(is_noticed(value, R"(\N)")) << value;
}

TEST(Csv, TellsHowColumnsAreSpelled) {
  const auto spellings = [](const std::string& bytes) { return Classify(bytes)->classification->reading.spellings; };
  using Spellings = std::vector<Spelling>;
  EXPECT_EQ(spellings("a,b\n1.5,2024-01-02\n"), Spellings());
  EXPECT_EQ(spellings("a;b\n1,234;01/02/2024\n"), Spellings());
  EXPECT_EQ(spellings("a;b;c\n1,5;1,234;x\n"), (Spellings{{.decimal_comma = true}, {.decimal_comma = true}, {}}));
  EXPECT_EQ(spellings("a;b\n1.5;1,234\n"), (Spellings{{}, {.decimal_point = true}}));
  EXPECT_EQ(spellings("a;b\n13/02/2024;01/02/2024\n"), (Spellings{{.day_first = true}, {.day_first = true}}));
  EXPECT_EQ(spellings("a\tb\nx\t1,200\ny\t3,400\nz\t12,500\nw\t950\n"), (Spellings{{}, {.decimal_point = true}}));
}

TEST(Csv, FillsInTheClassification) {
  const Sample sample = *Classify(Pack("gzip", {"\"at\",\"n\"\n\"2024-01-02T03:04:05Z\",\"NULL\"\n"}));
  const Classification& found = *sample.classification;
  EXPECT_EQ(found.format, "csv");
  EXPECT_EQ(found.compression, Compression::kGzip);
  EXPECT_EQ(found.binding, Binding::kByPosition);
  EXPECT_EQ(found.timestamp_formats, std::set{"yyyy-MM-dd'T'HH:mm:ssZ"s});
  EXPECT_EQ(found.dialect->null_spelling, "NULL");
  EXPECT_TRUE(found.dialect->all_quoted);
  EXPECT_EQ(sample.records, 1);
  EXPECT_EQ(DecodeClassification(Encode(found)), found);

  EXPECT_EQ(Classify("Otters,Alba\nWrens,Cael\n")->classification->dialect->first_row,
            (std::vector{"otters"s, "alba"s}));
  EXPECT_EQ(*Classify("a,b\n1,x\n")->classification, *Classify("a,b\n22,y\n3,\n")->classification);
  EXPECT_EQ(Classify(Repeat("é", 200) + ",b\n1,2\n")->classification->columns[0].name, Repeat("é", 127));
}

TEST(Csv, SamplesTheHeadAndTheEnd) {
  const std::string rows = Repeat("1001,1\n", 50'000);
  const std::optional<Sample> sample = Classify("ref,n\n" + rows + rows + "D77,1\n");
  EXPECT_EQ(Describe(sample), "ref:string n:bigint");
  EXPECT_NEAR(sample->records, 100'001, 100);
  EXPECT_TRUE(sample->is_partial);
  EXPECT_FALSE(Classify("ref,n\n" + Repeat("1001,1\n", 5'000))->is_partial);

  const std::string odd_middle = "ref,n\n" + rows + "D77,1\n" + rows;
  EXPECT_EQ(Describe(Classify(odd_middle)), "ref:bigint n:bigint");
  const std::optional<Sample> scanned = Classify(Pack("gzip", {odd_middle}), {.full_scan = true});
  EXPECT_EQ(Describe(scanned), "ref:string n:bigint");
  EXPECT_EQ(scanned->records, 100'001);
  EXPECT_FALSE(scanned->is_partial);

  ExpectAll({
      {"ref,n\n" + rows + "Total,5\n", "footer 1 | ref:bigint n:bigint | footer_skipped(near the end)"},
      {"ref,n\n" + rows + "\"7\",2\n", "quoted | ref:bigint n:bigint"},
      {"n,note\n" + Repeat("1,\"a\nb,c\nd\"\n", 20'000), "quoted | n:bigint note:string | multiline_record(line 2)"},
      {"n,note\n1,\"" + Repeat("long ", 400'000) + "\"\n2,x\n", "quoted | n:bigint note:string"},
      {Utf16(u"\uFEFFn\n" + std::u16string(200'000, u'\n').insert(0, u"1\n") + u"2.5\n", false),
       "[\x01] | n:double | utf16_encoding(UTF-16LE)"},
  });
}

TEST(Csv, RefusesWhatIsPastItsLimits) {
  const auto error_of = [](const std::string& bytes, const SampleLimits& limits) {
    return ErrorOf(ClassifyBytes(*MakeCsvClassifier(), bytes, limits)).ToString();
  };
  const std::string rows = "a,b\n" + Repeat("1,2\n", 9);
  EXPECT_TRUE(
      error_of(rows + Repeat("x", 200'000), {.record_bytes = 100'000}).contains("a line is longer than 100.0 kB"));
  EXPECT_TRUE(error_of(Repeat(Repeat("1,", 60'000) + "1\n", 2), {}).contains("more than 50,000 columns"));
  EXPECT_TRUE(error_of(Pack("bzip2", {rows + Repeat("1,2\n", 200'000)}), {.record_bytes = 100'000, .full_scan = true})
                  .contains("unpacks to more"));
  EXPECT_EQ(Describe(Classify(rows + "3,\"x\n" + Repeat("1,2\n", 50'000), {.record_bytes = 100'000})),
            "a:bigint b:string | unclosed_quote(line 11)");
}

// However a table is written, it is read the same.
TEST(Csv, ReadsAnyWayOfWritingATable) {
  std::mt19937 random(7);
  const auto pick = [&](std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[random() % choices.size()]);
  };
  for (int round = 0; round < 300; ++round) {
    const std::string delimiter = pick({",", ";", "\t", "|", "\x01", "~"});
    const std::string end = pick({"\n", "\r\n", "\r"});
    const std::string title = pick({"", "Sales", "Sales, by shop; 2024", "# made by a job"});
    std::string bytes = pick({"", "\xEF\xBB\xBF"}) + title + (title.empty() ? "" : end);
    bytes += Join(std::vector{"id"s, "note"s, "price"s}, delimiter) + end;
    const std::size_t rows = 2 + random() % 60;
    for (std::size_t row = 0; row < rows; ++row) {
      const std::string note = pick({"Ann Lee", "it's", "\"a,b;c|d\te\"", "\"say \"\"hi\"\"\"", "12:30 pm sharp"});
      bytes += Join(std::vector{std::to_string(row), note, pick({"2.5", "-0.75"})}, delimiter) + end;
    }
    const std::optional<Sample> sample = Classify(bytes);
    ASSERT_TRUE(sample) << Printable(bytes);
    const Dialect& dialect = *sample->classification->dialect;
    ASSERT_EQ(ColumnsText(sample->classification->columns), "id:bigint note:string price:double") << Printable(bytes);
    EXPECT_EQ(dialect.delimiter, delimiter);
    EXPECT_EQ(dialect.title_lines, title.empty() ? 0 : 1);
    EXPECT_EQ(sample->records, rows);
  }
}

TEST(CustomCsv, FollowsItsDefinition) {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {R"({"Delimiter":"/"})", "a/b,c\n1/2,x\n", "[/] | a:bigint b,c:string"},
      {R"({"Delimiter":";"})", "a,b\n1,2\n", "UNKNOWN"},
      {R"({"Delimiter":";","AllowSingleColumn":true})", "n\n1\n", "[;] | n:bigint"},
      {R"({"Delimiter":"","QuoteSymbol":"`"})", "a,b\n1,`x,y`\n", "quoted` | a:bigint b:string"},
      {R"({"ContainsHeader":"PRESENT"})", "Otters,Alba\nWrens,Cael\n", "otters:string alba:string"},
      {R"({"ContainsHeader":"ABSENT"})", "a,b\n1,2\n", "skip 0+0 | col0:string col1:string"},
      {R"({"Header":["X","y"]})", "a,b\n1,2\n", "x:bigint y:bigint"},
      {R"({"Header":["side","town"]})", "Otters,Alba\nWrens,Cael\n", "skip 0+0 | side:string town:string"},
      {R"({"Header":["side","town"]})", "Side,Town\nWrens,Cael\n", "side:string town:string"},
      {R"({"Header":["x"]})", "a,b\n1,2\n", "UNKNOWN"},
      {R"({"DisableValueTrimming":false})", "a,b\n1, 2\n", "a:bigint b:bigint | padded_values(column b)"},
      {R"({"Serde":"LazySimpleSerDe"})", "a,b\n1,\"x\"\n", "quoted | a:bigint b:string | quotes_ignored()"},
      {R"({"CustomDatatypeConfigured":true,"CustomDatatypes":["INT","DECIMAL"]})", "a,b,c\n1,2.25,true\n",
       "a:int b:decimal(38,2) c:string(boolean)"},
  };
  for (const auto& [definition, bytes, expected] : cases) {
    const auto classifier = Must(MakeCsvClassifier(Must(Json::Parse(definition))));
    EXPECT_EQ(Describe(Must(ClassifyBytes(*classifier, bytes))), expected) << definition;
  }
}

TEST(CustomCsv, RefusesABadDefinition) {
  for (const char* definition :
       {R"({"Delimiter":"ab"})", R"({"Delimiter":"\n"})", R"({"Delimiter":"'","QuoteSymbol":"'"})",
        R"({"QuoteSymbol":"«"})", R"({"ContainsHeader":"MAYBE"})", R"({"Serde":"Other"})",
        R"({"CustomDatatypes":["INT"]})", R"({"CustomDatatypeConfigured":true,"CustomDatatypes":["UUID"]})"}) {
    EXPECT_EQ(ErrorOf(MakeCsvClassifier(Must(Json::Parse(definition)))).kind, ErrorKind::kInvalidInput) << definition;
  }
}

}  // namespace
}  // namespace limno
