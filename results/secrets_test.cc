#include "results/secrets.h"

#include <gmock/gmock.h>

namespace opbench::results {
namespace {

Values hidden(const Values& arguments) { return Secrets(arguments).hide(arguments); }

TEST(Secrets, AreKnownByTheirNamesTheirPlacesAndTheirPrefixes) {
  for (const auto& [given, stored] : std::vector<std::pair<Values, Values>>{
           {{"--token=a b&c=d!"}, {"--token=${TOKEN:?}"}},
           {{"--api-key", "letmein", "7"}, {"--api-key", "${API_KEY:?}", "7"}},
           {{"--dbPassword=letmein"}, {"--dbPassword=${DBPASSWORD:?}"}},
           {{"--db=host=h password=letmein port=5"}, {"--db=host=h password=${PASSWORD:?} port=5"}},
           {{"https://me:letmein@host/x?access_token=abcdef&n=1"},
            {"https://me:${PASSWORD:?}@host/x?access_token=${ACCESS_TOKEN:?}&n=1"}},
           {{"-H", "Authorization: Bearer abc"}, {"-H", "Authorization: ${AUTHORIZATION:?}"}},
           {{R"({"secret": "letmein", "n": 1})"}, {R"({"secret": "${SECRET:?}", "n": 1})"}},
           {{"hf_00000000000000000000"}, {"${TOKEN:?}"}}}) {
    EXPECT_EQ(hidden(given), stored);
    EXPECT_EQ(hidden(stored), stored);
    EXPECT_TRUE(are_alike(given, stored));
  }
}

TEST(Secrets, OrdinaryArgumentsStay) {
  const Values arguments{
      "--max-token=512",          "--tokenizer=wordpiece", "--sort-key",      "name", "",
      "--token-file=secrets.txt", "--pass=backward",       "git://me@host/x", "=",    "a:"};
  EXPECT_EQ(hidden(arguments), arguments);
  EXPECT_EQ(reveal_secrets(arguments), arguments);
  EXPECT_FALSE(are_alike({"--token=letmein", "1"}, {"--token=letmein", "2"}));
}

TEST(Secrets, AVariableHidesItsValueAnywhereAndBringsItBack) {
  setenv("SECRETS_TEST_TOKEN", "it's me", 1);
  const Values stored = hidden({"--login=it's me!"});
  EXPECT_EQ(stored, Values{"--login=${SECRETS_TEST_TOKEN:?}!"});
  EXPECT_EQ(Secrets({}).hide("401 for it's me"), "401 for ${SECRETS_TEST_TOKEN:?}");
  EXPECT_EQ(shell_word_with_secrets(stored[0]), R"(--login="${SECRETS_TEST_TOKEN:?}"'!')");
  EXPECT_EQ(reveal_secrets(stored), Values{"--login=it's me!"});
  unsetenv("SECRETS_TEST_TOKEN");
  EXPECT_THROW(reveal_secrets(stored), InputError);
}

TEST(Secrets, OnlyAPlainNameReachesTheShellUnquoted) {
  EXPECT_EQ(shell_word_with_secrets("${a$(reboot):?}"), "'${a$(reboot):?}'");
  EXPECT_EQ(shell_word_with_secrets(""), "''");
}

}  // namespace
}  // namespace opbench::results
