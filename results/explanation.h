#pragma once

#include <set>

#include "results/cases/case.h"
#include "results/trial.h"
#include "results/verdict.h"

// This is the evidence on why a case got slower. All figures are for one call.
namespace opbench::results {

struct Instruction {
  std::uint64_t address = 0;
  std::string text = {};  // It is as objdump prints it, in Intel's syntax on x86.
  double share = 0;       // The profile has this share of its samples here.
  double executions = 0;
};

struct Function {
  std::string file = {};  // It is the file's name, without its folder.
  bool is_own = false;
  double share = 0;  // It leaves out the functions that this one calls.
  double instructions = 0;
  double calls = 0;
  double allocations = 0;              // It calls the allocator so often itself.
  std::vector<Instruction> code = {};  // Only the parts where time is spent have been read.
  std::string package = {};            // This Python package or this file has it.
  bool is_inlined = false;             // Some of its samples lay in another function's code.
  // The keys are a callee, or empty text for its own code, and a line like "sort.cc:12".
  std::map<std::pair<std::string, std::string>, double> lines = {};
};

// These come from running the code on a simulated processor.
struct SimulatedCounts {
  double instructions = 0;
  double accesses = 0;
  double cache_misses = 0;
  double mispredictions = 0;
};

// A profile is all that was seen of one build.
struct Profile {
  std::string hash = {};
  std::string commit = {};
  std::set<std::string> compilers = {};
  std::set<std::string> command_lines = {};
  std::map<std::string, std::string> libraries = {};  // The values are hashes.

  double time_ns = 0;
  int threads = 1;
  std::string route = {};
  std::optional<double> allocations = {};
  double allocated_bytes = 0;
  double peak_bytes = 0;
  double page_faults = 0;
  double denormal_share = 0;  // In this share of the time it had lately met a denormal.
  Counters hardware = {};
  std::optional<SimulatedCounts> counts = {};
  std::map<std::string, Function> functions = {};
  std::map<Values, double> stacks = {};  // The outermost function comes first. These are shares.
  double samples = 0;
  int sampled_threads = 1;
  std::map<std::string, std::string> versions = {};  // These are Python's and its packages'.
  std::map<std::string, std::set<std::string>> compilers_by_file = {};

  // Returns an empty function for one that the build did not run.
  const Function& function(const std::string& name) const {
    static const Function none;
    const auto found = functions.find(name);
    return found == functions.end() ? none : found->second;
  }

  // Returns the time that the sampled threads together spend on a share of the samples.
  double ns_of(double share) const { return share * time_ns * sampled_threads; }
};

struct Explanation {
  enum class Kind {
    kThreads,
    kRoute,
    kData,
    kAllocation,
    kInlining,
    kMemoryAccess,
    kVectorisation,
    kInstructions,
    kLayout,
    kBuild
  };

  struct Cause {
    Kind kind;
    std::string evidence;
  };

  Case id;
  std::int64_t run = 0;
  // These two are the gate's.
  Verdict verdict = Verdict::kInconclusive;
  Interval ratio = {};
  std::optional<double> ratio_on_uniform_data = {};  // Only a case with other data has one.
  Profile baseline = {};
  Profile candidate = {};
  Values caveats = {};             // They say what evidence could not be had.
  std::vector<Cause> causes = {};  // The likeliest comes first.
  Values same_cause = {};          // These other cases of the run show the same signs.
  std::string library = {};        // It names the subject, if the run has several.
};

constexpr std::array<std::string_view, 10> names_of(Explanation::Kind /*any*/) {
  return {"threads",       "route",         "data",         "allocation", "inlining",
          "memory_access", "vectorisation", "instructions", "layout",     "build"};
}

}  // namespace opbench::results
