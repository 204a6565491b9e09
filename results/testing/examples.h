#pragma once

#include <string>

#include "results/run.h"

// These functions invent records for tests.
namespace opbench::results {

inline Parameters example_params(const std::string& op, const std::string& mode,
                                 std::int64_t elements = 28800) {
  return {{"op", op},
          {"pass", "forward"},
          {"dtype", "float32"},
          {"shape", std::to_string(elements)},
          {"mode", mode}};
}

inline CaseResult example_case(const std::string& op, const std::string& mode, Verdict verdict,
                               double ratio = 1) {
  CaseResult result{case_name(example_params(op, mode)), example_params(op, mode), verdict};
  if (verdict == Verdict::kFailed || verdict == Verdict::kSkipped) return result;
  result.value = 41200 * ratio;
  result.threads_used = 1;
  result.bytes = 230400;
  if (verdict != Verdict::kNew) {
    result.evidence = Evidence::kPaired;
    result.ratio = Interval{ratio, ratio - 0.008, ratio + 0.008};
  }
  return result;
}

inline Decision example_decision(const std::string& op, Ruling verdict, double regret) {
  const Parameters params = example_params(op, "auto");
  return {case_name(params),
          params,
          2000 * regret,
          2000 * regret,
          2000,
          2,
          {regret, regret - 0.05, regret + 0.05},
          verdict,
          regret < 1.25};
}

// A wrong one would save half of its case's time.
inline Region example_region(const std::string& function, Ruling verdict, int threads = 2) {
  Region region{"libmine.so", 0x1a40, function, "src/" + function + ".cc", 12, 3, threads,
                1500,         500,    1500};
  region.verdict = verdict;
  if (verdict != Ruling::kWrong) return region;
  region.ratio = Interval{2, 1.9, 2.1};
  region.lost_ns = 3000;
  region.advice = "serial below about 3 µs of work";
  return region;
}

inline RunInfo example_info(const std::string& hash = "0123456789abcdef") {
  RunInfo info;
  info.number = 7;
  info.started = "2026-01-02T03:04:05Z";
  info.finished = "2026-01-02T03:04:17Z";
  info.seconds = 12;
  info.suite = "quick";
  info.git_commit = "fedcba9876543210";
  info.machine = {"Example CPU", "L1 32K", 2, ""};
  info.build = {"builtin", hash, "GCC 12", "-O3", "libgomp.so.1"};
  info.isa = "avx2";
  return info;
}

// In this sweep a fork costs 2 µs and an element 0.5 ns, so parallel wins above 8,000 elements.
inline Run example_sweep(const std::string& op, std::int64_t auto_switches_at) {
  Run run{example_info(), {}, {}};
  run.info.command = run.info.suite = "sweep";
  for (std::int64_t n = 64; n <= 1 << 22; n *= 2) {
    for (const std::string mode : {"always", "auto", "never"}) {
      const Parameters params = example_params(op, mode, n);
      const bool parallel = mode == "always" || (mode == "auto" && n >= auto_switches_at);
      const double serial_ns = 20 + 0.5 * static_cast<double>(n);
      run.cases.push_back({.name = case_name(params),
                           .params = params,
                           .value = parallel ? 2000 + serial_ns / 2 : serial_ns,
                           .threads_used = parallel ? 2 : 1,
                           .bytes = 8 * n});
    }
  }
  return run;
}

}  // namespace opbench::results
