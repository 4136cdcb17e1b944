#include <gtest/gtest.h>

#include "crowdspin/inputs/codes.hpp"
#include "crowdspin/inputs/groups.hpp"
#include "support/checks.hpp"
#include "support/text_file.hpp"

namespace crowdspin::inputs {
namespace {

using fieldstudy::Scale;

GroupTable group_table_of(const std::string& text) {
  return read_groups(std::vector{testing::TextFile(text).path()});
}

CodeTable code_table_of(const std::string& text, const CodeRequest& request = {}) {
  return read_codes(testing::TextFile(text).path(), request);
}

TEST(GroupTable, TakesThePapersHeaders) {
  const auto groups =
      group_table_of(
          "\tgroup\tn\tc.v.\tN_C\tlag\tburst\tT\tSync\tN_D\n"
          "1\ta\t3\t1\t2\t0.50\t1\t0.97\t19.39\t1\n2\tb\t5\t0\t1\t\t0\t72.41\t18.10\t4\n")
          .groups;
  ASSERT_EQ(groups.size(), 2U);
  EXPECT_EQ(groups[0].turmoil, 0.97);
  EXPECT_EQ(groups[0].synchrony, 19.39);
  EXPECT_TRUE(is_missing(groups[1].lag));
  EXPECT_EQ(groups[1].defectors, 4);
  EXPECT_NE(groups[0].clip, groups[1].clip);
}

TEST(GroupTable, NeedsOnlyThreeColumnsAndNamesGroupsByClip) {
  const GroupTable table =
      group_table_of("Clip;Group;Size;Burst;Defectors\n1;a;3,0;yes;1\n2;a;2;FALSE;2\n");
  EXPECT_EQ(table.groups[1].name, "2: a");
  EXPECT_TRUE(table.groups[0].burst);
  EXPECT_TRUE(is_missing(table.groups[0].collective));
  EXPECT_EQ(table.notes.size(), 1U);
}

TEST(GroupTable, RefusesImpossibleRows) {
  const std::string header = "clip,group,size,burst,defectors\n";
  EXPECT_REFUSED(group_table_of(header + "c,a,1,0,0\n"), "line 2, column 3");
  EXPECT_REFUSED(group_table_of(header + "c,a,3,0,4\n"), "from 0 to 3");
  EXPECT_REFUSED(group_table_of(header + "c,a,3,0,0.33\n"), "whole number");
  EXPECT_REFUSED(group_table_of(header + "c,a,3,0,\n"), "whole number");
  EXPECT_REFUSED(group_table_of(header + "c,a,3,2,0\n"), "1 or 0");
  EXPECT_REFUSED(group_table_of(header + "c,a,3,0,0\nc,a,3,0,0\n"), "twice");
  EXPECT_REFUSED(group_table_of("size,burst,defector\n3,0,0\n"), "Did you mean 'defector'");
  EXPECT_REFUSED(group_table_of(header), "no groups");
}

TEST(CodeTable, TheUnitsNamesAreNoCoder) {
  for (const char* text :
       {"A,B\nx,X\nnone,.\ny,x\n", "unit,1,2\n1,x,x\n2,none,\n3,y,x\n",
        ",A,B\n0,x,x\n1,none,NA\n2,y,x\n", "x,x\nnone,*\ny,x\n",
        "film,A,B\nu,x,x\nv,none,\nw,y,x\n",
        "A,B,Remarks\ngroup,Group.,dark\ncase,,\nitem,group,\n", "A,B\n1,1.0\n2,\n3,1\n"}) {
    SCOPED_TRACE(text);
    const CodeTable table = code_table_of(text);
    EXPECT_EQ(table.codes.column(0), (std::vector<double>{0, 1, 2}));
    ASSERT_EQ(table.codes.columns(), 2U);
    EXPECT_TRUE(is_missing(table.codes(1, 1)));
    EXPECT_EQ(table.codes(2, 1), 0);
  }
}

TEST(CodeTable, AColumnInDoubtIsRefused) {
  const std::string numbered = "film,A,B\n1,1,1\n2,2,2\n3,1,2\n4,2,2\n5,1,1\n";
  EXPECT_REFUSED(code_table_of(numbered), "--columns");
  EXPECT_REFUSED(code_table_of(numbered, {Scale::interval}), "--columns");
  EXPECT_EQ(code_table_of(numbered, {.columns = {"a", "3"}}).coders,
            (std::vector<std::string>{"A", "B"}));
  EXPECT_REFUSED(code_table_of("A,B,light\nx,x,dark\ny,y,dark\nx,y,\n"), "'light'");
  EXPECT_REFUSED(code_table_of("unit,A,B\na,1,1\nb,1,2\nTotal,2,3\n"), "totals");
  EXPECT_REFUSED(code_table_of("x,y\nx,x\ny,y\n"), "--header");
}

TEST(CodeTable, CodesMustSuitTheScale) {
  const std::string words = "A,B\nlow,high\nhigh,high\nlow,low\n";
  EXPECT_REFUSED(code_table_of(words, {Scale::ordinal}), "--levels");
  EXPECT_EQ(code_table_of(words, {Scale::ordinal, {}, {"low", "mid", "High"}}).codes(0, 1), 2);
  EXPECT_REFUSED(code_table_of(words, {Scale::ordinal, {}, {"low", "hihg"}}), "line 2");
  EXPECT_REFUSED(code_table_of("A,B\n1,2\n1,-1\n", {Scale::ratio}), "negative");
  EXPECT_REFUSED(code_table_of("A\n1\n1\n"), "two coders");
}

}  // namespace
}  // namespace crowdspin::inputs
