#include "harness/testing/repository.h"

namespace opbench::harness {
namespace {

using testing::HasSubstr;

class CMakeBase : public Repository {
 protected:
  // The project's library is the slower one unless FAST is true. `options` come before that.
  void declare(const std::string& options) const {
    write(".gitignore", "/build\n/out\n");
    write("CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.20)\nproject(mine NONE)\n" + options + R"(
set(OUT_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}" CACHE PATH "")
set(version 2)
if(FAST)
  set(version 1)
endif()
add_custom_target(mine ALL cp "$ENV{BUILD}/harness/libcounted_${version}.so" "${CMAKE_BINARY_DIR}/libmine.so")
file(WRITE "${OUT_OUTPUT_DIRECTORY}/version" ${version})
file(WRITE "${CMAKE_SOURCE_DIR}/out/generated" ${version})
)");
    ASSERT_EQ(inside("commit").status, 0);
  }

  Ending compare(const std::string& settings) const {
    return inside("(cmake -B build " + settings +
                  " && cmake --build build) > /dev/null && against HEAD~ build/libmine.so");
  }
};

TEST_F(CMakeBase, KeepsItsOwnDefault) {
  declare("option(FAST \"\" ON)");
  declare("option(FAST \"\" OFF)");
  const Ending ending = compare("");
  EXPECT_EQ(ending.status, 1) << ending.err;
  EXPECT_THAT(ending.err, HasSubstr(R"(FAST defaults to "ON" at the base, and to "OFF" here)"));
}

TEST_F(CMakeBase, GetsWhatTheUserChoseButNotWhatFollowsFromIt) {
  declare("option(TUNED \"\" OFF)\noption(FAST \"\" ${TUNED})");
  declare("option(TUNED \"\" OFF)\nif(TUNED)\noption(FAST \"\" OFF)\nendif()");
  const Ending ending = compare("-DTUNED=ON");
  EXPECT_EQ(ending.status, 1) << ending.err;
}

TEST_F(CMakeBase, GetsAChoiceThatUndoesWhatFollowsFromAnother) {
  declare("option(TUNED \"\" OFF)\noption(FAST \"\" ${TUNED})");
  declare("option(TUNED \"\" OFF)\noption(FAST \"\" ${TUNED})\n# This changes nothing.");
  const Ending ending = compare("-DTUNED=ON -DFAST=OFF");
  EXPECT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(ending.err, HasSubstr("both sides are the same build"));
}

TEST_F(CMakeBase, GetsAChosenBuildTypeThatHasBecomeTheDefault) {
  const std::string fast = "string(COMPARE EQUAL \"${CMAKE_BUILD_TYPE}\" Release FAST)";
  declare(fast);
  declare(
      "if(NOT CMAKE_BUILD_TYPE)\nset(CMAKE_BUILD_TYPE Release CACHE STRING Type FORCE)\nendif()\n" +
      fast);
  const Ending ending = compare("-DCMAKE_BUILD_TYPE=Release");
  EXPECT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(ending.err, HasSubstr("both sides are the same build"));
}

TEST_F(CMakeBase, AnOldDefaultInTheCandidatesCacheIsNoPass) {
  declare("option(FAST \"\" ON)");
  ASSERT_EQ(inside("cmake -B build").status, 0);
  declare("option(FAST \"\" OFF)");
  const Ending ending = compare("");
  EXPECT_EQ(ending.status, 3) << ending.err;
  EXPECT_THAT(ending.err, HasSubstr(R"(build has FAST="ON", the base's default)"));
}

TEST_F(CMakeBase, ReadsItsOwnToolchainFileAndWritesNothingIntoTheCheckout) {
  write("tools.cmake", "set(FAST ON)");
  declare("");
  write("tools.cmake", "set(FAST OFF)");
  declare("");
  const Ending ending =
      compare(R"(--toolchain "$PWD/tools.cmake" -DOUT_OUTPUT_DIRECTORY="$PWD/out")");
  EXPECT_EQ(ending.status, 1) << ending.err;
  EXPECT_EQ(inside("cat out/version out/generated").out, "22");
}

TEST_F(CMakeBase, AFailureGivesCMakesMessageAndNoLog) {
  declare("message(FATAL_ERROR \"The moon is missing\")");
  declare("");
  const Ending ending = compare("");
  EXPECT_EQ(ending.status, 2);
  EXPECT_THAT(ending.err, HasSubstr("CMakeLists.txt:3 (message): The moon is missing"));
  EXPECT_THAT(ending.err, testing::Not(HasSubstr(".log")));
}

}  // namespace
}  // namespace opbench::harness
