#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "harness/subjects/library/calls/ceilings.h"
#include "harness/subjects/library/calls/session.h"
#include "harness/subjects/subject.h"

namespace opbench::harness {

// This says which code of a job is running, and so is to blame if the process dies.
struct alignas(8) Culprit {
  int index = -1;  // It points into Job::cases, or is -1 for work that all the cases share.
  bool baseline = false;
  bool is_at_other_size = false;  // The kernel is being checked at a size that nobody asked for.
};

// This asks a worker that runs under the probe for calls of one case. Unless it is sampled, the
// case gets an interval of one call, and then one of two.
struct ProbedCalls {
  Parameters params;
  Instrument instrument = Instrument::kHeap;
  double seconds = 0;
};

// This asks for one step of an arm that is alone in its worker, while the engine runs elsewhere.
struct ArmOrder {
  enum class Step { kPrepare, kCalibrate, kSample, kRun, kSketch, kConclude };

  Step step = Step::kPrepare;
  Turn turn = {};
  Parameters params = {};
};

struct ArmReply {
  Outcome outcome;  // Only its status, reason and sketch count.
  Sample sample = {};
  int threads = 1;
  bool reports_threads = false;  // Its operator says how many threads each call uses.
};

// This carries out jobs for one library, in this process.
class JobRunner {
 public:
  // Before each step, `announce` is told whose code is about to run.
  JobRunner(const LoadedLibrary& library, LazyGpu& gpu, int usable_cpus,
            std::function<void(Culprit)> announce);

  // Checks each case's output, and then times the cases that pass. Returns an outcome for each case
  // of the job. A job of no rounds only makes calls. Throws GpuFault.
  std::vector<Outcome> measure(const Job& job);

  ArmReply take_step(const ArmOrder& order);

  // The outcome's trial has no samples. Its iterations are the calls in all intervals.
  Outcome call_under_probe(const ProbedCalls& order);

 private:
  std::vector<Outcome> measure_in(Session& session, const Job& job);
  void describe(Session& session, std::vector<ArmPair>& pairs, std::vector<Outcome>& outcomes);
  void refute(const Session& session, ArmPair& pair, int index, bool is_first, Outcome& outcome);
  void count_threads(const Session& session, Arm* arm, std::int64_t calls, results::Series& series);
  const LoadedLibrary& baseline(const BuildFile& file);

  const LoadedLibrary& library_;
  LazyGpu& gpu_;
  std::function<void(Culprit)> announce_;
  int usable_cpus_;
  Cores cores_;
  Ceilings ceilings_{cores_};
  Workspace workspace_;
  std::map<std::string, LoadedLibrary> baselines_;
  std::map<std::string, std::string> mismatches_;  // Each kernel has what verify_briefly() found.
  std::optional<Session> lone_session_;
  std::optional<KernelArm> lone_arm_;
};

}  // namespace opbench::harness
