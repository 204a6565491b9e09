#include "results/site/repository.h"

#include <gmock/gmock.h>

namespace opbench::results {
namespace {

TEST(RepositoryLinks, EverySpellingOfARemoteGivesOneAddressWithoutItsLogin) {
  for (const char* remote :
       {"https://github.com/o/r", "https://GitHub.com/o/r.git/", "git@github.com:o/r.git",
        "ssh://git@github.com:22/o/r.git", "git://github.com/o/r", "https://github.com/o/r?token=x",
        "https://x-access-token:ghp_a@b/c@github.com/o/r.git"})
    EXPECT_EQ(links_of(remote).commit, "https://github.com/o/r/commit/{to}") << remote;
}

TEST(RepositoryLinks, EachHostHasItsOwnPages) {
  EXPECT_EQ(links_of("git@gitlab.example.org:a/b/c.git").range,
            "https://gitlab.example.org/a/b/c/-/compare/{from}...{to}");
  EXPECT_EQ(links_of("https://bitbucket.org/o/r").commit, "https://bitbucket.org/o/r/commits/{to}");
  EXPECT_EQ(links_of("http://forge:3000/o/r").range, "http://forge:3000/o/r/compare/{from}...{to}");
}

TEST(RepositoryLinks, WhatNamesNoHostGivesNone) {
  for (const char* remote :
       {"", "/srv/r.git", "../r", "file:///srv/r", "javascript:alert(1)", "https://github.com"})
    EXPECT_EQ(links_of(remote).commit, "") << remote;
}

}  // namespace
}  // namespace opbench::results
