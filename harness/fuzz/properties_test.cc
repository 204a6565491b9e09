#include "harness/fuzz/properties.h"

#include <array>
#include <random>

#include <gtest/gtest.h>

namespace opbench::harness {
namespace {

std::string mutate(const std::vector<std::string>& seeds, std::mt19937& random) {
  constexpr std::array kPieces{"0",    "-",    "1e999", "99999999999999999999",
                               "NaN",  "\"",   ",",     "^",
                               "..",   "x",    "/",     "=",
                               " ",    "\r\n", "[",     "}",
                               "\xff", "null"};
  std::string text = seeds[random() % seeds.size()];
  for (auto edits = 1 + random() % 3; edits > 0; --edits) {
    const std::string& donor = seeds[random() % seeds.size()];
    const std::size_t from = random() % donor.size();
    const std::array<std::string, 3> pieces{"", kPieces.at(random() % kPieces.size()),
                                            donor.substr(from, random() % 40)};
    const std::size_t at = random() % (text.size() + 1);
    const std::size_t length = random() % 4;
    text.replace(at, length, pieces.at(random() % 3));
  }
  return text;
}

TEST(Parsers, RefuseOrSoundlyReadWhateverTheyAreGiven) {
  for (const Parser& parser : parsers()) {
    for (const std::string& seed : parser.seeds) EXPECT_TRUE(parser.check(seed)) << seed;
    std::mt19937 random(9);
    int taken = 0;
    for (int i = 0; i < 3000; ++i) {
      const std::string text = mutate(parser.seeds, random);
      ASSERT_NO_THROW(taken += parser.check(text) ? 1 : 0) << parser.name << ": " << text;
    }
    EXPECT_GT(taken, 100) << parser.name;
    EXPECT_LT(taken, 2900) << parser.name;
  }
}

}  // namespace
}  // namespace opbench::harness
