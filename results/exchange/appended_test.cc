#include "results/exchange/appended.h"

#include <set>

#include <gmock/gmock.h>

namespace opbench::results {
namespace {

using testing::ElementsAre;

// Each letter is a row, whose time is its place in the file.
Imported file_of_letters(std::string_view letters) {
  Imported file{.commit = "abc"};
  for (const char letter : letters)
    file.appended.push_back({.name = {letter}, .value = static_cast<double>(file.appended.size())});
  return file;
}

std::string spelled(const std::vector<CaseResult>& cases) {
  std::string text;
  for (const CaseResult& c : cases) text += c.name + std::to_string(static_cast<int>(*c.value));
  return text;
}

TEST(Appended, RowsAreSplitWhereTheCasesComeRoundAgain) {
  const auto split = [](std::string_view letters) {
    Values runs;
    for (const auto& run : split_runs(file_of_letters(letters).appended))
      runs.push_back(spelled(run));
    return runs;
  };
  EXPECT_THAT(split("aaa"), ElementsAre("a0", "a1", "a2"));
  EXPECT_THAT(split("abcabc"), ElementsAre("a0b1c2", "a3b4c5"));
  EXPECT_THAT(split("abxab"), ElementsAre("a0b1", "x2a3b4"));
  EXPECT_THAT(split("ababc"), ElementsAre("a2b3c4"));
  EXPECT_THAT(split("abbcd"), ElementsAre("a0b1b2c3d4"));
}

TEST(Appended, OnlyTheRowsThatAFileHasGainedAreAdded) {
  std::set<std::string> stored;
  const auto add = [&](const Imported& file) {
    Values added;
    for (const Imported& run :
         appended_runs(file, [&](const std::string& uuid) { return stored.contains(uuid); })) {
      if (stored.insert(run.uuid).second) added.push_back(spelled(run.cases) + "@" + run.commit);
    }
    return added;
  };
  EXPECT_THAT(add(file_of_letters("abcabc")), ElementsAre("a0b1c2@", "a3b4c5@abc"));
  EXPECT_THAT(add(file_of_letters("abcabc")), ElementsAre());
  EXPECT_THAT(add(file_of_letters("abc")), ElementsAre());
  Imported cut = file_of_letters("abcabca");
  cut.is_partial = true;
  EXPECT_THAT(add(cut), ElementsAre("a6@abc"));
  EXPECT_THAT(add(file_of_letters("abcabcab")), ElementsAre("a6b7@abc"));
}

}  // namespace
}  // namespace opbench::results
