#include "harness/subjects/library/catalog/expand.h"

#include <gmock/gmock.h>

namespace opbench::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Values names(const std::string& suite, const std::string& selectors = "description = ''") {
  const Description library{
      "test",
      {{"add", {"_plus"}, true, {"float32", "int8"}, {"float32"}, {"write", "add"}},
       {"shift", {}, false, {"float32"}, {}, {"write"}, {}, {}, {{"by", std::int64_t{2}}}}}};
  Values result;
  for (const Case& c :
       cases_of(expand(parse_suite(suite, "s"), parse_suite(selectors, "").blocks[0], library))) {
    result.push_back(c.name);
  }
  return result;
}

TEST(Expand, GivesOnlyWhatTheLibraryHasAndEachOnce) {
  EXPECT_THAT(
      names("op = ['*', '_plus']\ndtype = 'int8,float32'\nshape = [8, '2^3']\nmode = 'never'"),
      ElementsAre("add/forward/int8/8/never", "add/forward/float32/8/never",
                  "add/backward/float32/8/never", "shift/forward/float32/8/auto"));
}

TEST(Expand, NamesCarryTheAxesOffTheirDefaults) {
  EXPECT_THAT(
      names("op='add'\npass='forward'\nshape='2x3'\nmode='auto'\nrequest='add'\nthreads=4\nstorage="
            "'csr'"),
      ElementsAre("add/forward/float32/2x3/auto/threads=4/request=add/storage=csr/density=0.01"));
  EXPECT_THAT(names("op='shift'\nshape=8\nset={by=[2, 2.0]}"),
              ElementsAre("shift/forward/float32/8/auto", "shift/forward/float32/8/auto/by=2.0"));
}

TEST(Expand, BlocksInheritAndSelectorsReplace) {
  const std::string suite =
      "shape=8\nmode='auto'\npass='forward'\n[[cases]]\nop='add'\n[[cases]]\nop='shift'\nshape="
      "9\nset.by=3";
  EXPECT_THAT(names(suite),
              ElementsAre("add/forward/float32/8/auto", "shift/forward/float32/9/auto/by=3"));
  EXPECT_THAT(names(suite, "op='add'\nshape='3..6'"),
              ElementsAre("add/forward/float32/3/auto", "add/forward/float32/6/auto"));
}

TEST(Suite, AFileAsPeopleSaveItReadsLikeACleanOne) {
  EXPECT_EQ(names("\xef\xbb\xbfOp = ' ADD '\r\ndtype = ['Float32',]\r\nshape = '1 X 3×2, '\r\nmode "
                  "= 'AlwaysOMP'\r\n"),
            names("op = 'add'\ndtype = 'float32'\nshape = '1x3x2'\nmode = 'always'"));
}

TEST(Suite, ErrorsNameTheLineAndTheCause) {
  const std::map<std::string, std::string> errors{
      {"\nshape = 1x3", "s:2:"},
      {"# Nothing yet.\n", "s is empty"},
      {"shape = []", "empty"},
      {"shape = [[1, 3]]", "do not nest"},
      {"shape = -8", "is not a shape"},
      {"shape = '2x0'", "at least 1"},
      {"shape = '64..8'", "backwards"},
      {"shape = '99999999999999999999'", "overflows"},
      {"density = 2", "from 0 to 1"},
      {"threads = 1.5", "thread count"},
      {"[[cases]]\nmdoe = 'auto'", "s:2: key \"mdoe\" is unknown; did you mean mode?"},
      {"set.bi = 1", "did you mean by?"}};
  for (const auto& entry : errors) {
    EXPECT_THAT([&] { names(entry.first); },
                testing::ThrowsMessage<InputError>(HasSubstr(entry.second)));
  }
}

}  // namespace
}  // namespace opbench::harness
