#pragma once

#include <fcntl.h>
#include <sys/wait.h>

#include <map>
#include <string>

#include <gmock/gmock.h>
#include <rapidjson/document.h>

#include "harness/process/subprocess.h"
#include "results/testing/scratch.h"

namespace opbench::harness {

inline constexpr const char* kProgram = OPBENCH_BINARY_DIR "/bin/opbench";
inline constexpr const char* kVersion1 = OPBENCH_BINARY_DIR "/harness/libfixture_1.so";
inline constexpr const char* kVersion2 = OPBENCH_BINARY_DIR "/harness/libfixture_2.so";
inline constexpr const char* kFaulty = OPBENCH_BINARY_DIR "/harness/libfaulty.so";

struct Ending {
  int status = 0;
  std::string out;
  std::string err;

  rapidjson::Document json() const {
    rapidjson::Document document;
    EXPECT_FALSE(document.Parse(out.c_str()).HasParseError()) << out << err;
    return document;
  }

  // Returns the kinds of coverage that some case has, like "compared 2, unchecked 1".
  std::string coverage() const {
    std::string text;
    const rapidjson::Document document = json();
    for (const auto& entry : document["coverage"].GetObject()) {
      if (entry.value.GetInt() == 0) continue;
      text += (text.empty() ? "" : ", ") + std::string(entry.name.GetString()) + ' ' +
              std::to_string(entry.value.GetInt());
    }
    return text;
  }

  // Returns one text field of each entry of a JSON list, by case name. A null becomes empty text.
  std::map<std::string, std::string> by_case(const char* field, const char* list = "cases") const {
    std::map<std::string, std::string> values;
    const rapidjson::Document document = json();
    for (const auto& entry : document[list].GetArray()) {
      values[entry["case"].GetString()] = entry[field].IsNull() ? "" : entry[field].GetString();
    }
    return values;
  }
};

// This fixture runs the real program in a folder of its own.
class Program : public testing::Test {
 protected:
  // Runs a shell line. In it, `opbench` is the program, $V1, $V2 and $FAULTY are the test
  // libraries, and $BUILD is the build folder.
  Ending shell(const std::string& line) const {
    const results::Scratch streams;
    const Descriptor out(creat((streams / "out").c_str(), 0600));
    const Descriptor err(creat((streams / "err").c_str(), 0600));
    const std::string setup =
        R"(cd "$1"; PATH=${2%/*}:$PATH V1=$3 V2=$4 FAULTY=$5 BUILD=$6; unset OPBENCH_DB; )"
        // The fixtures must not count as builds of this project's own commit.
        "export GIT_CEILING_DIRECTORIES='" OPBENCH_SOURCE_DIR "'; ";
    Subprocess child({"sh", "-c", setup + line, "sh", folder.path(), kProgram, kVersion1, kVersion2,
                      kFaulty, OPBENCH_BINARY_DIR},
                     {{{1, out.get()}, {2, err.get()}}});
    const int status = child.wait();
    return {WEXITSTATUS(status), results::contents(streams / "out"),
            results::contents(streams / "err")};
  }

  results::Scratch folder;
};

}  // namespace opbench::harness
