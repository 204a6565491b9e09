#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace opbench::results {

// An interval is an estimate with its 95% confidence bounds.
struct Interval {
  double estimate = 1;
  double low = 1;
  double high = 1;

  bool operator==(const Interval&) const = default;
};

enum class Verdict {
  kSame,
  kSlower,
  kFaster,
  kEnvironment,
  kLayout,
  kInconclusive,
  kNew,
  kMissing,
  kSkipped,
  kFailed,
  kChanged
};

// The evidence is what a verdict rests on.
enum class Evidence {
  kNone,
  kPaired,     // Both builds took turns in one process.
  kProcesses,  // The builds could not share a process, so their processes took turns.
  kHistory,    // The case was compared with earlier runs on the same kind of machine.
  kUnpaired,   // Two results were compared that were measured at different times.
  kCode,       // The case was not timed, since it executes only machine code that its baseline has.
};

// A gap says why a case that has a baseline was not wholly compared with it.
enum class Gap {
  kNone,
  kArchive,       // The archived baseline is missing or damaged.
  kUntrusted,     // Someone else archived the baseline.
  kArchitecture,  // The baseline is for another architecture.
  kBaseline,      // The baseline crashed, gave wrong output or has other operands.
  kDependency,    // Both builds run code that the baseline did not, or in another version.
  kSystem,        // The pair was timed, but cannot see a change in the C library.
  kVanished,      // The subject no longer has the case.
  kSkip,          // The case was timed on this kind of machine before, and now cannot run.
  kBudget,        // No time was left for the case.
  kHistory,       // The case was measured into a database that lacked its baseline.
  kNoise,         // The case was slower before, and this run was inconclusive.
  kShift,         // A whole imported run is slower, and history cannot tell why.
  kLeap,          // An imported time is far above all earlier ones, and has not lasted yet.
  kData,          // Both builds read a file that is not as the baseline first found it.
  kDrift,         // The baseline takes several times its usual time, and the machine does not.
  kUnwatched,     // The system does not let us see which files the case uses.
  kOutput,        // The builds give different results, so their times are those of other work.
};

// Every case of a run is exactly one of these.
enum class Coverage { kCompared, kNew, kUnchecked, kInconclusive, kSkipped, kFailed };

// A ruling is the verdict on an OpenMP decision, or on a region.
enum class Ruling { kRight, kWrong, kInconclusive, kNotAudited };

constexpr std::array<std::string_view, 11> names_of(Verdict /*any*/) {
  return {"same", "slower",  "faster",  "environment", "layout", "inconclusive",
          "new",  "missing", "skipped", "failed",      "changed"};
}

constexpr std::array<std::string_view, 6> names_of(Evidence /*any*/) {
  return {"none", "paired", "processes", "history", "unpaired", "code"};
}

constexpr std::array<std::string_view, 18> names_of(Gap /*any*/) {
  return {"",       "archive",  "untrusted", "architecture", "baseline",  "dependency",
          "system", "vanished", "skip",      "budget",       "history",   "noise",
          "shift",  "leap",     "data",      "drift",        "unwatched", "output"};
}

constexpr std::array<std::string_view, 6> names_of(Coverage /*any*/) {
  return {"compared", "new", "unchecked", "inconclusive", "skipped", "failed"};
}

constexpr std::array<std::string_view, 4> names_of(Ruling /*any*/) {
  return {"right", "wrong", "inconclusive", "not audited"};
}

template <class Enum>
concept Named = requires(Enum value) {
  names_of(value);
};

template <Named Enum>
constexpr std::string_view name_of(Enum value) {
  return names_of(value)[static_cast<std::size_t>(value)];
}

template <Named Enum>
Enum from_name(std::string_view name) {
  const auto names = names_of(Enum{});
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw std::runtime_error("unknown verdict " + std::string(name));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace opbench::results
