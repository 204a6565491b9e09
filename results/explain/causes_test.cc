#include "results/explain/causes.h"

#include <gmock/gmock.h>

#include "results/testing/profiles.h"

namespace opbench::results {
namespace {

std::string kinds_in(const Explanation& evidence) {
  std::string kinds;
  for (const auto& cause : find_causes(evidence))
    kinds += (kinds.empty() ? "" : " ") + std::string(name_of(cause.kind));
  return kinds;
}

TEST(Causes, NoneIsNamedWithoutEvidenceOrWithoutASlowdown) {
  EXPECT_EQ(kinds_in(unexplained_slowdown()), "");
  Explanation fixed = lost_vectorisation();
  fixed.verdict = Verdict::kSame;
  EXPECT_EQ(kinds_in(fixed), "");
}

TEST(Causes, LostVectorsComeBeforeTheFlagThatLostThem) {
  Explanation evidence = lost_vectorisation();
  evidence.candidate.command_lines = {"-O3 -mavx2 -g -Wall -I/tmp -fno-tree-vectorize"};
  EXPECT_EQ(kinds_in(evidence), "vectorisation build");
  EXPECT_EQ(find_causes(evidence)[1].evidence, "its flags gained -fno-tree-vectorize");
  evidence.candidate.command_lines = {"-O3 -mavx2 -O1"};
  EXPECT_EQ(find_causes(evidence)[1].evidence, "its flags gained -O1; they lost -O3");
  evidence.baseline.counts = evidence.candidate.counts = std::nullopt;
  EXPECT_EQ(kinds_in(evidence), "vectorisation build");
}

TEST(Causes, AScalarPassBesideTheVectorLoopIsMoreWork) {
  Explanation evidence = unexplained_slowdown();
  Function& scale = evidence.candidate.functions["scale"];
  scale.code = loop_of(vector_body(), 0.4, 1000);
  std::ranges::copy(loop_of(scalar_body(), 0.6, 8000, 0x1200), std::back_inserter(scale.code));
  evidence.candidate.counts = {53000, 18000, 2000, 1};
  EXPECT_EQ(kinds_in(evidence), "instructions");
}

TEST(Causes, TwiceTheWorkIsNeitherMemoryNorInlining) {
  Explanation evidence = unexplained_slowdown();
  evidence.baseline.functions["scale"].calls = 200;
  evidence.candidate.functions["scale"].calls = 400;
  evidence.candidate.counts = {10000, 4000, 2000, 2};
  EXPECT_EQ(kinds_in(evidence), "instructions");
}

TEST(Causes, ANewCallForEachElementIsLostInliningUnlessItAddsArithmetic) {
  Explanation evidence = lost_vectorisation();
  evidence.candidate.functions["helper"] = {"libmine.so", true, 0, 8000, 8000};
  EXPECT_EQ(kinds_in(evidence), "inlining vectorisation");
  evidence.candidate.functions["helper"].code = {{0x2000, "vaddss xmm0,xmm0,xmm1", 0, 8000}};
  EXPECT_EQ(kinds_in(evidence), "vectorisation");
}

TEST(Causes, MissesThatTheWorkDoesNotExplainComeFirst) {
  Explanation evidence = lost_vectorisation();
  evidence.candidate.counts = {48000, 24000, 16000, 1};
  EXPECT_EQ(kinds_in(evidence), "memory_access vectorisation");
}

TEST(Causes, AWideStrideShowsWithoutTheSimulator) {
  Explanation evidence = unexplained_slowdown();
  evidence.baseline.counts = evidence.candidate.counts = std::nullopt;
  const auto kinds_with = [&](const Values& body) {
    evidence.candidate.functions["scale"].code = loop_of(body, 1, 1000);
    return kinds_in(evidence);
  };
  EXPECT_EQ(kinds_with({"vaddps ymm0,ymm0,YMMWORD PTR [rax]", "add    rax,0x280"}),
            "memory_access");
  EXPECT_EQ(kinds_with({"vaddps ymm0,ymm0,YMMWORD PTR [rdi+rax*4]", "add    rax,r8"}),
            "memory_access");
  EXPECT_EQ(kinds_with({"vaddps ymm0,ymm0,YMMWORD PTR [rax]",
                        "vaddps ymm0,ymm0,YMMWORD PTR [rax+0x20]", "add    rax,0x40"}),
            "");
}

TEST(Causes, ASleepBesideTheSameVectorLoopHasNoCause) {
  Explanation evidence = unexplained_slowdown();
  evidence.baseline.counts = evidence.candidate.counts = std::nullopt;
  evidence.candidate.functions["scale"].code = loop_of(vector_body(), 0.1, 1000);
  evidence.candidate.functions["scale"].share = 0.1;
  evidence.candidate.functions["sleep"] = {
      "libc.so.6", false, 0.9, 0, 0, 0, {{0x10, "syscall", 0.9}}};
  EXPECT_EQ(kinds_in(evidence), "");
}

TEST(Causes, AnAllocationMustBeAbleToAccountForTheLoss) {
  Explanation evidence = unexplained_slowdown();
  evidence.candidate.allocations = 1;
  evidence.candidate.allocated_bytes = 16;
  EXPECT_EQ(kinds_in(evidence), "");
  evidence.id = with_metric(evidence.id, "allocations");
  EXPECT_EQ(kinds_in(evidence), "allocation");
  evidence = unexplained_slowdown();
  evidence.candidate.page_faults = 4;
  EXPECT_EQ(kinds_in(evidence), "allocation");
}

TEST(Causes, PaddingIsNoNewInstructionAndMispredictionsCount) {
  Explanation evidence = unexplained_slowdown();
  Values body = vector_body();
  body.insert(body.end(), {"xchg   ax,ax", "data16 cs nop WORD PTR [rax+rax*1+0x0]"});
  evidence.candidate.functions["scale"].code = loop_of(body, 1, 1000);
  evidence.baseline.counts = {5000, 2000, 1000, 100};
  evidence.candidate.counts = {5000, 2000, 1000, 240};
  EXPECT_EQ(find_causes(evidence).at(0).evidence,
            "240 simulated mispredictions a call, up from 100");
}

TEST(Causes, TheCompilerOfABusyLibraryAndTheVersionsOfPackagesAreNamed) {
  Explanation evidence = unexplained_slowdown();
  evidence.baseline.compilers_by_file = {{"libmine.so", {"GCC 12"}}};
  evidence.candidate.compilers_by_file = {{"libmine.so", {"GCC 13"}}};
  evidence.baseline.versions = {{"numpy", "1.26"}, {"six", "1"}};
  evidence.candidate.versions = {{"numpy", "2.0"}, {"six", "1"}};
  EXPECT_EQ(
      find_causes(evidence).at(0).evidence,
      "numpy went from 1.26 to 2.0; libmine.so was compiled by GCC 13, and its baseline by GCC 12");
}

TEST(Causes, ThreadsRouteAndData) {
  Explanation evidence = unexplained_slowdown();
  evidence.baseline.threads = 2;
  EXPECT_EQ(kinds_in(evidence), "threads");
  evidence = lost_vectorisation();
  evidence.candidate.route = "fallback";
  EXPECT_EQ(kinds_in(evidence), "route");
  evidence = unexplained_slowdown();
  evidence.candidate.denormal_share = 1;
  EXPECT_EQ(kinds_in(evidence), "data");
  evidence.baseline.denormal_share = 1;
  EXPECT_EQ(kinds_in(evidence), "");
  evidence.ratio_on_uniform_data = 1.01;
  EXPECT_EQ(kinds_in(evidence), "data");
}

TEST(Causes, LayoutNeedsTheSameCountOfTheSameLoopElsewhere) {
  Explanation evidence = unexplained_slowdown();
  evidence.candidate.functions["scale"].code = loop_of(vector_body(), 1, 1000, 0x1138);
  EXPECT_EQ(kinds_in(evidence), "layout");
  evidence.baseline.counts = evidence.candidate.counts = std::nullopt;
  EXPECT_EQ(kinds_in(evidence), "");
}

TEST(Causes, TheProcessorsCountStandsInForTheSimulators) {
  Explanation evidence = unexplained_slowdown();
  evidence.baseline.counts = evidence.candidate.counts = std::nullopt;
  evidence.baseline.hardware = {{"instructions retired", 5100}};
  evidence.candidate.hardware = {{"instructions retired", 10200}};
  EXPECT_EQ(kinds_in(evidence), "instructions");
}

TEST(Causes, AnotherCompilerIsNamedInEitherDirection) {
  Explanation evidence = unexplained_slowdown();
  evidence.candidate.compilers.insert("clang 14");
  EXPECT_EQ(find_causes(evidence).at(0).evidence,
            "it was compiled by clang 14, and its baseline by GCC 12");
  std::swap(evidence.baseline.compilers, evidence.candidate.compilers);
  EXPECT_EQ(find_causes(evidence).at(0).evidence, "it is no longer compiled by clang 14");
}

TEST(Causes, ALibraryIsNamedOnlyIfTheTimeIsLostInIt) {
  Explanation evidence = unexplained_slowdown();
  evidence.baseline.libraries = {{"libother.so", "a"}, {"libmine.so", "a"}};
  evidence.candidate.libraries = {{"libother.so", "b"}, {"libmine.so", "a"}};
  EXPECT_EQ(kinds_in(evidence), "");
  evidence.candidate.libraries["libmine.so"] = "b";
  EXPECT_EQ(kinds_in(evidence), "build");
}

TEST(Causes, OtherKernelsShareACauseOnlyThroughAFunctionOrAFlag) {
  Explanation first = lost_vectorisation();
  Explanation second = lost_vectorisation();
  second.id = case_of({{"op", "shift"}});
  EXPECT_TRUE(share_a_cause(first, second));
  for (Profile* profile : {&second.baseline, &second.candidate})
    profile->functions = {{"shift", profile->functions["scale"]}};
  EXPECT_FALSE(share_a_cause(first, second));
  first.candidate.command_lines = second.candidate.command_lines = {"-O1"};
  EXPECT_TRUE(share_a_cause(first, second));
  second.candidate.threads = 2;
  EXPECT_FALSE(share_a_cause(first, second));
}

TEST(MachineCode, TheHotLoopIsTheInnermostAndLosesItsAddresses) {
  std::vector<Instruction> code{{0x10f0, "call   1030 <memset@plt>", 0.1}};
  std::ranges::copy(loop_of(scalar_body(), 0.9, 1), std::back_inserter(code));
  code.push_back({0x1120, "jne    0x10f0"});
  EXPECT_THAT(without_addresses(hot_loop(code)),
              testing::ElementsAre("L1: vmulss xmm0,xmm1,DWORD PTR [rcx+rdx*1]",
                                   "    vandps xmm0,xmm0,XMMWORD PTR [rip+…]",
                                   "    vmovss DWORD PTR [rsi+rdx*1],xmm0", "    add rdx,0x20",
                                   "    cmp rdx,rdi", "    jne L1"));
  EXPECT_EQ(without_addresses(code)[0], "L1: call memset@plt");
}

TEST(MachineCode, WidthsOfBothArchitectures) {
  const auto bits = [](const char* text) {
    return vector_bits(std::vector<Instruction>{{0, text}});
  };
  EXPECT_EQ(bits("vaddps zmm0,zmm1,zmm2"), 512);
  EXPECT_EQ(bits("paddd  xmm0,xmm1"), 128);
  EXPECT_EQ(bits("pxor   xmm0,xmm0"), 0);
  EXPECT_EQ(bits("fmla\tv0.4s, v1.4s, v2.4s"), 128);
  EXPECT_EQ(bits("fmul\ts0, s0, s1"), 0);
}

}  // namespace
}  // namespace opbench::results
