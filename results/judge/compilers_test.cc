#include "results/judge/compilers.h"

#include <gtest/gtest.h>

namespace opbench::results {
namespace {

TEST(Compilers, ALibrarysOwnWordsAreRead) {
  EXPECT_EQ(compiler_name("GCC 12.2.0"), "GCC 12.2.0");
  EXPECT_EQ(compiler_name("GCC 11.4.1 20230605 (Red Hat 11.4.1-2)"), "GCC 11.4.1");
  EXPECT_EQ(compiler_name("Debian Clang 14.0.6"), "Clang 14.0.6");
  EXPECT_EQ(compiler_name("4.2.1 Compatible Clang 7.0.1 (tags/RELEASE_701/final)"), "Clang 7.0.1");
  EXPECT_EQ(compiler_name("Intel(R) oneAPI DPC++/C++ Compiler 2023.2.0 (2023.2.0.20230721)"),
            "Intel 2023.2.0");
}

TEST(Compilers, AProgramIsNotNamedForItsStartUpFilesOrItsLinker) {
  const std::string gcc = "GCC: (Debian 12.2.0-14+deb12u1) 12.2.0";
  EXPECT_EQ(compiler_name(gcc), "GCC 12.2.0");
  EXPECT_EQ(compiler_name(gcc + " | Linker: LLD 17.0.1 (/src/clang/lld)"), "GCC 12.2.0");
  EXPECT_EQ(compiler_name(gcc + " | Ubuntu clang version 14.0.0-1ubuntu1.1"), "Clang 14.0.0");
  EXPECT_EQ(compiler_family("Debian clang version 14.0.6 | " + gcc), "Clang");
  EXPECT_EQ(compiler_name(gcc + " | GCC: (GNU) 9.5.0"), "GCC 9.5.0 and 12.2.0");
}

TEST(Compilers, AnUnknownOneHasNoNameAndNoBlame) {
  for (const char* recorded : {"", "mold 2.4.0 (compatible with GNU ld)"}) {
    EXPECT_EQ(compiler_family(recorded), "");
    EXPECT_EQ(compiler_name(recorded), "");
    EXPECT_EQ(blame_compiler(recorded, "GCC 12.2.0"), "");
    EXPECT_EQ(blame_compiler("GCC 12.2.0", recorded), "");
  }
}

TEST(Compilers, ADistributionsPatchIsNoNewCompiler) {
  const std::string old = "GCC: (Debian 12.2.0-14) 12.2.0";
  EXPECT_EQ(blame_compiler(old, "GCC: (Debian 12.2.0-14+deb12u1) 12.2.0"), "");
  EXPECT_EQ(blame_compiler(old, "GCC: (conda-forge gcc 13.3.0-1) 13.3.0"),
            "the likely cause is the compiler, which changed from GCC 12.2.0 to GCC 13.3.0");
}

}  // namespace
}  // namespace opbench::results
