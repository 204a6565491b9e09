#include "harness/explain/python_frames.h"

#include <fstream>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "results/testing/scratch.h"

namespace opbench::harness {
namespace {

TEST(PythonFrames, AMethodHasItsClassAndAFunctionItsModule) {
  const results::Scratch folder;
  const std::string file = folder / "shapes.py";
  std::ofstream(file) << "class Box:\n"
                         "    class Lid:\n"
                         "        pass\n"
                         "    def area(self):\n"
                         "        return 1\n"
                         "def area(box):\n"
                         "    return 2\n";
  const auto frame = [&](int line, const char* function) {
    return python_frame_in(fmt::format("  File \"{}\", line {} in {}", file, line, function));
  };
  EXPECT_EQ(frame(4, "area").name, "Box.area");
  EXPECT_EQ(frame(5, "area").name, "Box.area");
  EXPECT_EQ(frame(5, "area").line, "shapes.py:5");
  EXPECT_EQ(frame(7, "area").name, "shapes.area");
  EXPECT_EQ(frame(99, "gone").name, "shapes.gone");
  EXPECT_EQ(frame(7, "<listcomp>").name, "");
  EXPECT_EQ(python_frame_in("Stack (most recent call first):").name, "");
}

}  // namespace
}  // namespace opbench::harness
