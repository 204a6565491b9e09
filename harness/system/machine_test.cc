#include "harness/system/machine.h"

#include <gtest/gtest.h>

#include "results/testing/scratch.h"

namespace opbench::harness {
namespace {

TEST(Machine, ItsKindHoldsNoClockSpeed) {
  const results::Scratch root;
  root.write(
      "proc/cpuinfo",
      "cpu family\t: 6\nmodel\t\t: 85\nmodel name\t: Xeon 8272 CPU @ 2.60GHz\ncpu MHz\t: 2593.9\n");
  root.write("sys/devices/system/cpu/cpu0/cache/index2/size", "1024K\n");
  root.write("sys/devices/system/cpu/cpu0/cache/index2/level", "2\n");
  root.write("proc/driver/nvidia/gpus/0000:01/information", "Model: \t NVIDIA T4\n");
  results::Machine machine = this_machine(root.path());
  machine.cores = 4;
  EXPECT_EQ(machine.kind(), "Xeon 8272 CPU (family 6, model 85), 4 cores, L2 1024K, NVIDIA T4");
}

}  // namespace
}  // namespace opbench::harness
