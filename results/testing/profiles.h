#pragma once

#include <fmt/format.h>

#include "results/explanation.h"

namespace opbench::results {

// The loop's last instruction jumps back to its first. All share its samples equally.
inline std::vector<Instruction> loop_of(Values body, double share, double executions,
                                        std::uint64_t address = 0x1100) {
  body.insert(body.end(), {"add    rdx,0x20", "cmp    rdx,rdi",
                           fmt::format("jne    {:x} <scale+0x10>", address)});
  std::vector<Instruction> code;
  for (const std::string& text : body) {
    code.push_back({address, text, share / static_cast<double>(body.size()), executions});
    address += 4;
  }
  return code;
}

inline const Values& vector_body() {
  static const Values body{"vmulps ymm0,ymm1,YMMWORD PTR [rcx+rdx*1]",
                           "vmovups YMMWORD PTR [rsi+rdx*1],ymm0"};
  return body;
}

inline const Values& scalar_body() {
  static const Values body{"vmulss xmm0,xmm1,DWORD PTR [rcx+rdx*1]",
                           "vandps xmm0,xmm0,XMMWORD PTR [rip+0xe9c]        # 2010 <mask>",
                           "vmovss DWORD PTR [rsi+rdx*1],xmm0"};
  return body;
}

// Both builds scale 8,000 floats with the same vector loop, and the candidate takes twice as long.
inline Explanation unexplained_slowdown() {
  Profile profile{
      .hash = "1111111111",
      .compilers = {"GCC 12"},
      .command_lines = {"-O3 -mavx2"},
      .time_ns = 1000,
      .allocations = 0,
      .counts = SimulatedCounts{5000, 2000, 1000, 1},
      .functions = {{"scale",
                     {"libmine.so", true, 1, 5000, 1, 0, loop_of(vector_body(), 1, 1000)}}},
      .stacks = {{{"run", "scale"}, 1}},
      .samples = 4000};
  Explanation found{
      case_of({{"op", "scale"}, {"mode", "never"}}), 7, Verdict::kSlower, {2, 1.9, 2.1}};
  found.baseline = profile;
  profile.hash = "2222222222";
  profile.time_ns = 2000;
  found.candidate = profile;
  return found;
}

inline Explanation lost_vectorisation() {
  Explanation found = unexplained_slowdown();
  found.candidate.functions["scale"].code = loop_of(scalar_body(), 1, 8000);
  found.candidate.functions["scale"].instructions = 48000;
  found.candidate.counts = {48000, 24000, 1000, 1};
  return found;
}

}  // namespace opbench::results
