#include <gtest/gtest.h>

#include "schema/merge.h"
#include "schema/type_codec.h"
#include "schema/type_text.h"
#include "support/results.h"

namespace limno {
namespace {

using namespace schema;

std::string Merged(std::string_view a, std::string_view b) {
  return Merge(Must(ParseType(a)), Must(ParseType(b))).ToString();
}

TEST(Merge, WidensWithoutChangingAValue) {
  EXPECT_EQ(Merged("int", "bigint"), "bigint");
  EXPECT_EQ(Merged("int", "double"), "double");
  EXPECT_EQ(Merged("int", "decimal(9,2)"), "decimal(12,2)");
  EXPECT_EQ(Merged("decimal(20,0)", "double"), "string");
  EXPECT_EQ(Merged("decimal(38,0)", "decimal(5,2)"), "string");
  EXPECT_EQ(Merged("bigint", "boolean"), "string");
  EXPECT_EQ(Merge(Type::LongBigint(), TypeKind::kDouble).ToString(), "string");
}

TEST(Merge, UnitesNestedTypes) {
  EXPECT_EQ(Merged("array<struct<a:int>>", "array<struct<b:string,A:double>>"), "array<struct<a:double,b:string>>");
  EXPECT_EQ(Merged("struct<id:int>", "struct<ID:string,id:bigint>"), "struct<id:bigint,ID:string>");
  EXPECT_EQ(Merged("struct<a:double>", "map<string,int>"), "map<string,double>");
  EXPECT_EQ(Merged("array<int>", "struct<a:int>"), "string");
}

TEST(Merge, IsCommutativeAndAssociative) {
  std::vector<Type> types = {Type::WideBigint(), Type::LongBigint()};
  for (const char* text : {"void",
                           "boolean",
                           "tinyint",
                           "int",
                           "bigint",
                           "float",
                           "double",
                           "decimal(10,0)",
                           "decimal(10,9)",
                           "decimal(15,15)",
                           "decimal(30,0)",
                           "string",
                           "char(2)",
                           "varchar(3)",
                           "varchar(9)",
                           "binary",
                           "date",
                           "timestamp",
                           "array<int>",
                           "array<double>",
                           "map<string,int>",
                           "struct<a:int>",
                           "struct<a:float>"}) {
    types.push_back(Must(ParseType(text)));
  }
  for (const Type& a : types) {
    for (const Type& b : types) {
      ASSERT_EQ(Merge(a, b), Merge(b, a)) << a.ToString() << " " << b.ToString();
      for (const Type& c : types) {
        ASSERT_EQ(Merge(Merge(a, b), c), Merge(a, Merge(b, c))) << a.ToString() << b.ToString() << c.ToString();
      }
    }
  }
}

TEST(TypeText, ReadsWhatPeopleWrite) {
  EXPECT_EQ(Must(ParseType("STRUCT< `a b` : Integer, c: MAP<string, decimal(9, 2)> >")).ToString(),
            "struct<a b:int,c:map<string,decimal(9,2)>>");
  for (const char* bad : {"", "array<>", "map<int>", "struct<a>", "int,int", "decimal(x)", "blob"}) {
    EXPECT_FALSE(ParseType(bad)) << bad;
  }
}

TEST(TypeCodec, LosesNothing) {
  const Schema schema = {{.name = "a:<", .type = Type::Struct({{.name = "x,y", .type = Type::LongBigint()}})},
                         {.name = "d", .type = Type::Decimal(9, 2), .inferred = TypeKind::kDate, .comment = "c"}};
  std::string bytes;
  TypeCodec::Write(schema, bytes);
  ByteReader in(bytes);
  EXPECT_EQ(TypeCodec::Read(in), schema);
  EXPECT_TRUE(in.ok() && in.empty());
}

}  // namespace
}  // namespace limno
