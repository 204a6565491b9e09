#include "harness/subjects/program/process.h"

#include "harness/code/elf.h"
#include "harness/pairing/window.h"
#include "harness/process/copies.h"
#include "harness/subjects/apart.h"
#include "harness/subjects/executable.h"
#include "harness/subjects/lazy_listing.h"
#include "harness/subjects/live.h"
#include "harness/subjects/program/stepped.h"
#include "harness/subjects/program/traps.h"

namespace opbench::harness {
namespace {

constexpr double kLiveTurnNs = 100e3;
constexpr const char* kUnlisted = "it does not list it";

// This is a copy of one build, ready to run.
struct ReadyBuild {
  explicit ReadyBuild(Executable copy) : executable(std::move(copy)) {}

  // Readies it for a case that has these files.
  void redirect(const results::Redirections& redirections) {
    executable.file.redirections = redirections;
    live.redirect(redirections);
    listed.ensure(redirections, executable.options, [&] {
      listing = list_benchmarks(executable);
      if (listing.benchmarks.empty()) throw Failure(kUnlisted);
    });
  }

  std::string problem() const { return listed.problem().empty() ? kUnlisted : listed.problem(); }

  Executable executable;
  LiveProcess live;
  Listing listing;
  LazyListing listed;
};

// This stands for a build that lacks the case.
class AbsentArm : public Arm {
 public:
  explicit AbsentArm(std::string problem) : problem_(std::move(problem)) {}

  void prepare(std::uint64_t /*placement*/) override { throw Failure(problem_); }
  Sample sample(const Turn& /*turn*/) override { throw Failure(problem_); }
  void advance(Window& /*window*/, Turn /*turn*/) override { throw Failure(problem_); }

 private:
  std::string problem_;
};

// This is a program that speaks the protocol.
class LiveProgramArm : public LiveArm {
 public:
  LiveProgramArm(ReadyBuild& build, const Benchmark& benchmark)
      : LiveArm(build.live, kLiveTurnNs), build_(build), benchmark_(benchmark) {}

  void prepare(std::uint64_t placement) override {
    LiveArm::prepare(placement);
    if (child().has_had_threads()) {
      count_threads();
      may_be_pinned = false;
      child().stop();
    }
    child().check_own_libraries();
    spoils_process_ = threads > 1;
  }

  // A relinked program's turns are sharp, and leave much out. Started plainly, it leaves out
  // nothing.
  void advance(Window& window, Turn turn) override {
    if (!build_.listing.takes_flags) return LiveArm::advance(window, turn);
    if (!plain_) plain_.emplace(build_.executable, benchmark_).prepare(turn.placement);
    plain_->advance(window, turn);
  }

 private:
  std::unique_ptr<Child> start(std::uint64_t placement) override {
    auto child = start_live(build_.executable, {.placement = {heap_offset_from(placement)}});
    child->note_started();
    return child;
  }

  // The list may differ from one process to the next.
  void set_up() override {
    const Listing own{benchmarks_named(all_of(ask("list"), "case"))};
    const Benchmark* found = own.find(benchmark_.case_name);
    if (found == nullptr) throw Failure("the program lists it only in some of its processes");
    ask("prepare " + std::to_string(found - own.benchmarks.data()));
  }

  const ReadyBuild& build_;
  const Benchmark& benchmark_;
  std::optional<FreshArm> plain_;
};

class ProgramProcess : public ApartProcess {
 public:
  ProgramProcess(Executable program, bool audits)
      : ApartProcess(program.options, audits), program_(std::move(program)) {}

  std::unique_ptr<CallingArm> open_arm(const JobCase& item) override {
    ReadyBuild& build = build_of(item.candidate(program_.file), false);
    const Benchmark* benchmark = build.listing.find(item.id.name);
    if (benchmark == nullptr) throw Failure(build.problem());
    if (build.executable.is_static) throw Failure("a statically linked program hides its regions");
    if (build.listing.takes_flags)
      return std::make_unique<SteppedArm>(build.executable, *benchmark);
    build.live.child.reset();
    return std::make_unique<LiveProgramArm>(build, *benchmark);
  }

 private:
  ReadyBuild& build_of(const BuildFile& file, bool is_baseline) {
    const std::pair key(file.identity(), is_baseline);
    if (!builds_.contains(key)) builds_.emplace(key, copy_of(program_, file, copies_));
    ReadyBuild& build = builds_.at(key);
    build.redirect(file.redirections);
    return build;
  }

  void arm(ArmPair& pair, int /*team*/) override {
    ReadyBuild& ours = build_of(pair.item.candidate(program_.file), false);
    ReadyBuild& theirs = pair.item.baseline ? build_of(*pair.item.baseline, true) : ours;
    // The two roads do not time quite alike, so all arms take the same one where they can.
    const bool are_live =
        ours.listing.speaks_protocol && theirs.listing.speaks_protocol && !audits_;
    const auto arm_of = [&](ReadyBuild& build, const Case& c) -> std::unique_ptr<Arm> {
      const Benchmark* benchmark = build.listing.find(c.name);
      if (benchmark == nullptr) return std::make_unique<AbsentArm>(build.problem());
      if (are_live || (!build.listing.takes_flags && pair.mode != "never"))
        return std::make_unique<LiveProgramArm>(build, *benchmark);
      return std::make_unique<FreshArm>(build.executable, *benchmark, pair.mode == "never" ? 1 : 0);
    };
    pair.candidate = arm_of(ours, pair.item.id);
    if (pair.item.baseline) pair.baseline = arm_of(theirs, pair.item.baseline_id());
  }

  void complete(const JobCase& item, Outcome& outcome) override {
    const Listing& listing = build_of(item.candidate(program_.file), false).listing;
    if (!item.is_suspect || !item.baseline || item.identical || !listing.takes_flags) return;
    outcome.code.emplace();
    try {
      const BuildFile& baseline = *item.baseline;
      if (!trapped_.contains(baseline.path))
        trapped_.emplace(baseline.path, trapped_copy(program_, baseline, copies_));
      outcome.code->has_only_moved =
          survives_traps(trapped_.at(baseline.path), *listing.find(item.id.name));
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch)
      // Data has changed that it may read.
    } catch (const std::runtime_error& error) {
      outcome.code->problem = error.what();
    }
  }

  Executable program_;
  Copies copies_;
  std::map<std::pair<Values, bool>, ReadyBuild> builds_;
  std::map<std::string, Executable> trapped_;  // The keys are the baselines' paths.
};

}  // namespace

std::unique_ptr<Process> open_program_process(const Executable& program, bool audits) {
  return std::make_unique<ProgramProcess>(program, audits);
}

}  // namespace opbench::harness
