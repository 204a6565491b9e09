#include "harness/code/binary.h"

#include <gtest/gtest.h>

namespace opbench::harness {
namespace {

TEST(ReadableName, IsTheSameForEveryCopyOfAFunction) {
  EXPECT_EQ(readable_name("_ZN12_GLOBAL__N_15scaleEPKfPfi.constprop.0"), "scale");
  EXPECT_EQ(readable_name("_ZN4mine4gemmIfEEvPT_"), "mine::gemm<float>");
  EXPECT_EQ(readable_name("expf@@GLIBC_2.27"), "expf");
  EXPECT_EQ(readable_name("_Znwm@plt"), "operator new@plt");
}

}  // namespace
}  // namespace opbench::harness
