#include "harness/subjects/apart.h"

#include "harness/system/interrupt.h"
#include "opbench/ops/quota.h"

namespace opbench::harness {
namespace {

// Where the team cannot be forced, what auto does with it stands for always too. A case whose time
// depends on having the team has used it, even if no thread was seen to work. So has a script that
// declares its team, and leaves it idle.
results::ModeTrials without_always(const results::Trial& automatic, const results::Trial& never,
                                   int team, bool is_declared, double tolerance) {
  results::ModeTrials modes{automatic, automatic, never};
  if (automatic.candidate.threads > never.candidate.threads || never.candidate.threads > 1)
    return modes;
  if (is_declared) modes.always.candidate.threads = team;
  const auto ratio = results::paired_ratio(automatic.candidate.values, never.candidate.values);
  if (ratio.low > tolerance || ratio.high < 1 / tolerance) {
    modes.always.candidate.threads = modes.automatic.candidate.threads = team;
    modes.automatic.baseline.threads = team;
  }
  return modes;
}

ArmPair unarmed(const JobCase& item) {
  const std::string& mode = item.id.params["mode"];
  return {item, mode.empty() ? "auto" : mode, {}};
}

}  // namespace

std::unique_ptr<Arm> ApartProcess::arm_for(const JobCase& item) {
  ArmPair pair = unarmed(item);
  arm(pair, team_of(item.id));
  return std::move(pair.candidate);
}

int team_of(const Case& c) {
  const int asked = parse_number<int>(c.params["threads"]).value_or(0);
  return asked > 0 ? asked : default_team();
}

std::vector<Outcome> ApartProcess::measure(const Job& job) {
  options_.heartbeat();
  check_interrupts();
  const Values offered = modes(job.cases[0]);
  const int team = team_of(job.cases[0].id);
  std::vector<ArmPair> pairs;
  for (const JobCase& item : job.cases) pairs.push_back(unarmed(item));
  const bool is_timed = job.effort.max_rounds > 0;
  if (audits_ && offered.empty() && is_timed)
    pairs.emplace_back(ArmPair{job.cases[0], "never", {}}).item.window_ns = 0;
  for (ArmPair& pair : pairs) arm(pair, team);
  std::vector<Outcome> outcomes = time_pairs(pairs, job.effort);
  if (!is_timed) return outcomes;

  // A process may cause its own waits, so the cores are tried while all are at rest.
  int threads = 1;
  for (const Outcome& outcome : outcomes)
    threads = std::max({threads, outcome.trial.candidate.threads, outcome.trial.baseline.threads});
  const std::string doubt = distrust_of(threads, ops::usable_cpus(), is_too_busy_for(threads));
  for (Outcome& outcome : outcomes) {
    outcome.trial.process = job.process;
    outcome.trial.distrust = doubt;
  }
  const auto never = std::ranges::find(pairs, "never", &ArmPair::mode);
  for (std::size_t i = 0; i < job.cases.size(); ++i) {
    if (!pairs[i].candidate) continue;
    complete(job.cases[i], outcomes[i]);
    if (pairs[i].mode != "auto" || never == pairs.end() || !never->candidate ||
        contains(offered, "always"))
      continue;
    outcomes[i].two_modes =
        without_always(outcomes[i].trial, outcomes.begin()[never - pairs.begin()].trial, team,
                       !offered.empty(), job.effort.omp_tolerance);
  }
  outcomes.resize(job.cases.size());
  return outcomes;
}

}  // namespace opbench::harness
