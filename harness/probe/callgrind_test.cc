#include "harness/probe/callgrind.h"

#include <sstream>

#include <gtest/gtest.h>

namespace opbench::harness {
namespace {

constexpr const char* kDump = R"(events: Ir Dr Dw I1mr D1mr D1mw
ob=/a b/libmine.so
fn=scale
0x1100 10 80 0 1 4
0x1104 10
cob=???
cfn=0x5000
calls=10 0x5000 
0x1104 70 20
ob=???
fn=0x5000
0x5000 70 20
ob=/usr/lib/libgomp.so.1
fn=spin
0x900 9999
)";

TEST(Callgrind, ADumpGivesOwnCostsAndCallsWithoutTheRuntime) {
  Execution execution;
  for (const double weight : {2.0, -1.0}) {
    std::istringstream dump(kDump);
    add_dump(
        dump, weight,
        [](std::uint64_t pointer) {
          return Address{"libc.so.6", pointer - 0x4000};
        },
        execution);
  }
  EXPECT_EQ(execution.total().instructions, 90);
  EXPECT_EQ(execution.total().accesses, 30);
  EXPECT_EQ(execution.total().cache_misses, 4);
  EXPECT_EQ(execution.calls.at({{"/a b/libmine.so", 0x1104}, {"libc.so.6", 0x1000}}), 10);
}

}  // namespace
}  // namespace opbench::harness
