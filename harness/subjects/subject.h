#pragma once

#include <memory>
#include <set>

#include "harness/cases/target.h"
#include "harness/pairing/engine.h"
#include "harness/process/child.h"
#include "results/report/accuracy.h"

// This is all that planning, pairing, confirming and triage know of the code that is measured.
namespace opbench::harness {

// A job asks for some cases of one group, which are measured together.
struct Job {
  std::vector<JobCase> cases = {};
  int process = 0;
  Effort effort = {};
};

// A process measures on request. If it crashes or hangs, it is replaced.
class Process {
 public:
  virtual ~Process() = default;

  // Returns an outcome for each case of the job, whatever the measured code does.
  virtual std::vector<Outcome> measure(const Job& job) = 0;

  // Keeps it off the cores until its next job. An idle team would spin.
  virtual void rest() {}

  // Returns the candidate's case, alone in a process that no earlier arm has used. The arm before
  // it must be gone. Throws Failure.
  virtual std::unique_ptr<CallingArm> open_arm(const JobCase& /*item*/) {
    throw std::logic_error("the process has no arms to give");
  }

  // Returns the candidate's case, to be timed beside those of other subjects. The arm before it
  // must be gone.
  virtual std::unique_ptr<Arm> arm_for(const JobCase& item) { return open_arm(item); }
};

// A caller makes one build's calls under a probe. If its process crashes or hangs, it is replaced.
class Caller {
 public:
  virtual ~Caller() = default;

  // The sampler gets calls for about `seconds`. Any other instrument gets as few as it needs.
  virtual Calls call(const Case& c, double seconds) = 0;
};

// A verifier checks the outputs of a case, on inputs that follow from a seed.
using Verifier = std::function<results::Accuracy(const Case& c, std::uint64_t seed)>;

struct GpuReport {
  std::string name = {};
  std::string problem = {};  // If no GPU is usable, this says why.
  bool sees_throttling = false;
};

// These cases execute only machine code that a baseline has too.
struct UnchangedCases {
  std::set<std::string> names = {};
  std::string doubt = {};  // If nothing could be told, this says why.
};

// A subject is one build of whatever can list its cases, and run one on request.
class Subject {
 public:
  virtual ~Subject() = default;

  // Returns the cases that the target asks for, in all its shards. With the other side of a
  // comparison, it returns those of either. Throws InputError if there are none.
  virtual std::vector<Group> list(const Target& target, const Subject* other) const = 0;

  // Returns the case of this name. Throws InputError if there is none, or several.
  virtual Case find(const std::string& name) const = 0;

  // Returns the suite of a command that names none.
  virtual std::string default_suite() const { return "all"; }

  // These say whether the subject has a known case, and whether the target asks for it.
  virtual bool has(const Case& known) const = 0;
  virtual bool selects(const Target& target, const Case& known) const = 0;

  // Throws InputError if a case exceeds the memory, or was asked for by name and makes no sense.
  virtual void check(const Target& /*target*/, const std::vector<Group>& /*groups*/,
                     double /*memory_bytes*/) const {}

  // Returns the names of the cases that need only one core and its own cache, as far as the subject
  // can tell. Its processes must then work on several threads of ours at once.
  virtual std::set<std::string> find_small(const std::vector<Case>& /*cases*/) const { return {}; }

  // Returns the GPU that the cases would run on, or why they cannot.
  virtual GpuReport find_gpu(const std::vector<Group>& groups) const = 0;

  // Returns a fresh process, whose candidate is this build or another.
  virtual std::unique_ptr<Process> open(const BuildFile& file,
                                        const ProcessOptions& options) const = 0;

  // Returns a caller of this build or of another, under the probe that the options have.
  virtual std::unique_ptr<Caller> open_caller(const BuildFile& file,
                                              const ProcessOptions& options) const = 0;

  // The verifier throws Failure if its process crashes or hangs, and then starts another.
  virtual Verifier open_verifier(const ProcessOptions& /*options*/) const {
    throw InputError("only a library or a script has references to verify against, and this is " +
                     artifact.kind);
  }

  // Returns the peak memory of a case that is measured by its whole process, and not by the probe.
  // Throws Failure.
  virtual std::optional<double> resident_bytes(const BuildFile& /*file*/, const Case& /*c*/,
                                               const ProcessOptions& /*options*/) const {
    return std::nullopt;
  }

  // Compares this build's machine code with a baseline's. `done` is called after each group.
  virtual UnchangedCases compare_code(const BuildFile& /*baseline*/,
                                      const std::vector<Group>& /*groups*/,
                                      const ProcessOptions& /*options*/,
                                      const std::function<void(const Group&)>& /*done*/) const {
    return {
        .doubt =
            "only the code of operator libraries and Google Benchmark programs can be compared"};
  }

  results::Artifact artifact;     // Its file is archived, and from then on the copy is what runs.
  SubjectOptions stated_options;  // These open it again.
  Values metrics = split(find_axis("metric")->help, ",");  // Its cases can have these.
  std::int64_t opened_ns = 0;  // Any file that it has written has this date or a later one.
  FileUses listing_uses;       // It used these files as it listed its cases.
  std::string directory;       // Its processes start here. It is absolute, or else empty for ours.

 protected:
  // Throws InputError if the target asks for a metric that the subject lacks.
  void check_metrics(const Target& target) const;

  ProcessOptions in_directory(ProcessOptions options) const {
    options.directory = directory;
    return options;
  }
};

// Returns the kind that is stated, or else recognised. It is empty for an operator library.
std::string kind_of(const std::filesystem::path& file, const SubjectOptions& stated);

// Throws InputError if the file is not a subject of any known kind, or its directory is missing.
std::unique_ptr<Subject> open_subject(const BuildFile& file, const ProcessOptions& options,
                                      SubjectOptions stated = {});

// Returns whether `compare` takes two interpreters of the file as its sides. Throws InputError if
// the options name one already.
bool is_compared_in_interpreters(const std::filesystem::path& file, const SubjectOptions& stated);

// Returns the options that open a stored run's build again. `then` are the run's own.
SubjectOptions options_to_reopen(const SubjectOptions& then, const SubjectOptions& stated);

// Returns the options with each file or folder that they name replaced by its `place`, if that
// exists.
SubjectOptions relocate(SubjectOptions options,
                        const std::function<std::filesystem::path(const std::string&)>& place);

// Returns the name that keys the subject's baselines. It opens the file only if it must.
std::string name_of_subject(const std::filesystem::path& file, const SubjectOptions& stated);

// This stands in for Subject::selects() where no build is left to ask.
bool selects_without_subject(const Target& target, const Case& known);

}  // namespace opbench::harness
