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

TEST(ReadableName, DecodesCython) {
  EXPECT_EQ(readable_name("__pyx_pf_3pkg_9splitting_8Splitter_2split_indices._omp_fn.1"),
            "Splitter.split_indices");
  EXPECT_EQ(readable_name("__pyx_fuse_0__pyx_f_3pkg_8_binning__map_col"), "_binning._map_col");
}

}  // namespace
}  // namespace opbench::harness
