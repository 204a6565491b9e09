#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace opbench::results {

enum class Verdict {
  kSame,
  kSlower,
  kFaster,
  kEnvironment,
  kInconclusive,
  kNew,
  kMissing,
  kSkipped,
  kFailed
};

// What a verdict rests on.
enum class Evidence {
  kNone,
  kPaired,     // Both builds, alternating in one process.
  kProcesses,  // Both builds, in alternating processes: their OpenMP runtimes differ.
  kRegret,     // Auto chose other threads than in the baseline, so only the choice is judged.
  kHistory,    // Earlier runs on the same kind of machine.
};

// Of an OpenMP decision.
enum class Ruling { kRight, kWrong, kInconclusive };

constexpr std::array<std::string_view, 9> names_of(Verdict /*any*/) {
  return {"same", "slower",  "faster",  "environment", "inconclusive",
          "new",  "missing", "skipped", "failed"};
}

constexpr std::array<std::string_view, 5> names_of(Evidence /*any*/) {
  return {"none", "paired", "processes", "regret", "history"};
}

constexpr std::array<std::string_view, 3> names_of(Ruling /*any*/) {
  return {"right", "wrong", "inconclusive"};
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
