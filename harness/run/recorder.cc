#include "harness/run/recorder.h"

#include <set>

#include <fmt/format.h>

#include "harness/plan/archive.h"
#include "harness/run/attempt.h"
#include "results/gate/waivers.h"
#include "results/gate/writer.h"
#include "results/report/units.h"
#include "results/store/cases.h"
#include "results/store/writer.h"

namespace opbench::harness {
namespace {

// A comparison's renames hold for no later run.
void keep_rename(Database& database, const RunInfo& info, const results::Rename& rename) {
  if (info.compared) return;
  const std::string& library = info.build.library;
  store_rename(database, {find_case(database, library, rename.from.name),
                          store_case(database, library, rename.to), info.id});
}

// Stores a new run's part, with all that is known of it before anything is measured.
void store_plan(Database& database, Plan& plan, std::int64_t sibling) {
  plan.info = begin_run(database, plan.info, sibling);
  for (const results::Rename& rename : plan.renames) {
    if (!rename.is_guessed) keep_rename(database, plan.info, rename);
  }
  std::vector<results::Planned> pending;
  for (const GroupRecord& group : plan.groups) {
    for (const results::CaseRecord& c : group.cases)
      pending.push_back({c.id, c.pairing.threshold, c.pairing.hash});
  }
  results::RunWriter writer(database, plan.info);
  writer.plan(pending);
  writer.write(plan.settled, {});
}

// A recorder stores a part's verdicts about once a second.
class Recorder {
 public:
  Recorder(LockedDatabase& locked, const Plan& plan)
      : locked_(locked),
        info_(plan.info),
        writer_(locked.database(), info_),
        started_at_(now() - info_.seconds) {
    for (const results::Rename& rename : plan.renames) {
      if (rename.is_guessed) guesses_[rename.to.name] = rename;
    }
  }

  void add(const GroupVerdicts& verdicts) { waiting_.push_back(verdicts); }

  // If someone is reading the database, the verdicts wait for the next flush.
  void flush(double after_seconds) {
    if (waiting_.empty() || now() - flushed_at_ < after_seconds) return;
    if (locked_.try_to_store([&] { write(); })) waiting_.clear();
    flushed_at_ = now();
  }

  void finish(const std::vector<results::Trailer>& trailers) {
    locked_.store([&] {
      write();
      writer_.finish(now() - started_at_);
      honour_trailers(locked_.database(), writer_.lineage(), trailers);
    });
  }

 private:
  static double now() { return steady_ns() / 1e9; }

  std::vector<CaseResult> with_guesses_settled(std::vector<CaseResult> cases) {
    std::vector<CaseResult> missing;
    for (CaseResult& result : cases) {
      const auto guess = guesses_.find(result.name);
      if (guess == guesses_.end() || result.is_provisional) continue;
      if (const auto gone = refute_guess(result, guess->second.from)) {
        missing.push_back(*gone);
      } else {
        keep_rename(locked_.database(), info_, guess->second);
      }
    }
    cases.insert(cases.end(), missing.begin(), missing.end());
    return cases;
  }

  void write() {
    for (const auto& [cases, decision, pending] : waiting_)
      writer_.write(with_guesses_settled(cases),
                    decision ? std::span(&*decision, 1) : std::span<const results::Decision>());
    store_seconds(locked_.database(), writer_.id(), now() - started_at_);
  }

  LockedDatabase& locked_;
  const RunInfo& info_;
  results::RunWriter writer_;
  std::map<std::string, results::Rename> guesses_;  // The keys are the new names.
  std::vector<GroupVerdicts> waiting_;
  double started_at_;
  double flushed_at_ = 0;
};

// In a long run, this says the first slowdown of each kernel as soon as it is confirmed.
class EarlyNews {
 public:
  explicit EarlyNews(const RunRequest& request) : request_(request) {}

  void add(const GroupVerdicts& verdicts) {
    if (request_.schedule.timer.seconds() < due_at_) return;
    for (const CaseResult& result : verdicts.cases) {
      if (result.verdict == Verdict::kSlower && result.ratio && said_.size() < kMostLines &&
          said_.insert(result.params.empty() ? result.name : kernel_name(result.params)).second)
        request_.say(
            fmt::format("slower: {}  {}", result.name, results::format_ratio(*result.ratio)));
    }
  }

 private:
  static constexpr double kShortRunSeconds = 60;
  static constexpr std::size_t kMostLines = 30;

  const RunRequest& request_;
  double due_at_ = request_.schedule.timer.seconds() + kShortRunSeconds;
  std::set<std::string> said_;
};

void warn_of_blind_spots(const Plan& plan, const Say& say) {
  std::set<std::string> said;
  for (const GroupRecord& group : plan.groups) {
    for (const results::CaseRecord& c : group.cases) {
      const auto& [cause, gap] = c.pairing.blind_spot;
      if (gap == Gap::kNone || !said.insert(cause).second) continue;
      say("warning: " + cause +
          (c.pairing.past.empty() ? "" : "; history stands in, which finds only gross changes"));
    }
  }
}

void record_part(LockedDatabase& locked, Part& part, double budget_seconds) {
  const RunRequest& request = part.request;
  const Subject* subject = part.subject.get();
  Plan& plan = part.plan;
  warn_of_blind_spots(plan, request.say);
  Recorder recorder(locked, plan);
  Schedule schedule = request.schedule;
  schedule.limits = plan.info.limits;
  schedule.budget_seconds = budget_seconds;
  // Once a required GPU has been found, a process that cannot start it fails its case.
  schedule.processes.has_gpu = request.require_gpu && plan.info.gpu_problem.empty();
  schedule.processes.heartbeat = [&] { recorder.flush(1); };
  try {
    if (!plan.groups.empty()) {
      Tracker tracker(*subject, std::move(plan.inputs), schedule.processes,
                      [&](const results::Inputs& inputs) {
                        archive_inputs(locked.database(), inputs, request.say);
                      });
      schedule.tracker = &tracker;
      EarlyNews news(request);
      measure(*subject, std::move(plan.groups), schedule, [&](const GroupVerdicts& verdicts) {
        recorder.add(verdicts);
        news.add(verdicts);
      });
    }
    recorder.finish(plan.trailers);
  } catch (...) {
    request.say(fmt::format("run {} is unfinished; what it stored is safe{}", plan.info.number,
                            plan.info.compared ? "" : ", and --resume goes on from there"));
    recorder.flush(0);
    throw;
  }
}

}  // namespace

std::int64_t record(LockedDatabase& locked, std::vector<Part> parts) {
  const Schedule& schedule = parts[0].request.schedule;
  double groups = 0;
  for (Part& part : parts) {
    groups += static_cast<double>(part.plan.groups.size());
    if (!part.plan.groups.empty()) part.plan.info.yardstick_ns = schedule.timer.yardstick();
  }
  const bool is_new = parts[0].plan.info.id == 0;
  locked.store([&] {
    std::int64_t first = 0;
    for (Part& part : parts) {
      if (is_new) {
        store_plan(locked.database(), part.plan, first);
      } else {
        results::RunWriter(locked.database(), part.plan.info).write(part.plan.settled, {});
      }
      first = parts[0].plan.info.id;
    }
  });
  for (const Part& part : parts) {
    if (!part.plan.info.compared) end_attempt(locked.database(), part.plan.info.build.library);
  }
  double budget = schedule.budget_seconds;
  for (Part& part : parts) {
    const auto own = static_cast<double>(part.plan.groups.size());
    const double start = schedule.timer.seconds();
    // Even a budget that is spent lets each subject measure its most urgent case.
    record_part(locked, part, own == groups || own == 0 ? budget : budget * own / groups);
    groups -= own;
    budget = std::max(budget - (schedule.timer.seconds() - start), 1e-9);
  }
  return parts[0].plan.info.number;
}

}  // namespace opbench::harness
