#include "harness/run/recorder.h"

#include <set>

#include <fmt/format.h>

#include "harness/plan/archive.h"
#include "harness/run/attempt.h"
#include "results/gate/writer.h"
#include "results/store/writer.h"

namespace opbench::harness {
namespace {

// A recorder stores a run's plan at once, and then its verdicts about once a second.
class Recorder {
 public:
  Recorder(LockedDatabase& locked, const Plan& plan)
      : locked_(locked), started_at_(now() - plan.info.seconds) {
    std::vector<results::Planned> agenda;
    for (const GroupRecord& group : plan.groups) {
      for (const results::CaseRecord& c : group.cases)
        agenda.push_back({c.id, c.pairing.threshold});
    }
    locked.store([&] {
      writer_.emplace(locked.database(), plan.info, plan.is_resumed);
      if (!plan.is_resumed) writer_->plan(agenda);
      writer_->write(plan.settled, {});
    });
    if (!plan.info.compared) end_attempt(locked.database(), plan.info.build.library);
  }

  std::int64_t number() const { return writer_->number(); }
  void add(const GroupVerdicts& verdicts) { waiting_.push_back(verdicts); }

  // If someone is reading the database, the verdicts wait for the next flush.
  void flush(double after_seconds) {
    if (waiting_.empty() || now() - flushed_at_ < after_seconds) return;
    if (locked_.try_to_store([&] { write(); })) waiting_.clear();
    flushed_at_ = now();
  }

  void finish() {
    locked_.store([&] {
      write();
      writer_->finish(now() - started_at_);
    });
  }

 private:
  static double now() { return steady_ns() / 1e9; }

  void write() {
    for (const auto& [cases, decision, pending] : waiting_)
      writer_->write(cases,
                     decision ? std::span(&*decision, 1) : std::span<const results::Decision>());
    store_seconds(locked_.database(), number(), now() - started_at_);
  }

  LockedDatabase& locked_;
  std::optional<results::RunWriter> writer_;
  std::vector<GroupVerdicts> waiting_;
  double started_at_;
  double flushed_at_ = 0;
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

}  // namespace

std::int64_t record(LockedDatabase& locked, const RunRequest& request, const Subject* subject,
                    Plan plan) {
  warn_of_blind_spots(plan, request.say);
  if (!plan.groups.empty()) plan.info.yardstick_ns = request.schedule.timer.yardstick();
  Recorder recorder(locked, plan);
  Schedule schedule = request.schedule;
  schedule.limits = plan.info.limits;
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
      measure(*subject, std::move(plan.groups), schedule,
              [&](const GroupVerdicts& verdicts) { recorder.add(verdicts); });
    }
    recorder.finish();
  } catch (...) {
    request.say(fmt::format("run {} is unfinished; what it stored is safe{}", recorder.number(),
                            plan.info.compared ? "" : ", and --resume goes on from there"));
    recorder.flush(0);
    throw;
  }
  return recorder.number();
}

}  // namespace opbench::harness
