#include "harness/run/campaign.h"

#include <random>

#include "harness/cases/shards.h"

namespace opbench::harness {
namespace {

// A shared machine changes its mood about once a second, so the first looks are that far apart.
constexpr double kSpacingSeconds = 1;
constexpr int kSpacedPasses = 4;

struct OpenGroup {
  GroupRecord record;
  std::vector<JobCase> cases;
  double measured_at = -kSpacingSeconds;
};

// Settling a suspect takes about so many times its first look.
constexpr double kLooksToSettle = 8;

double cost_of(const OpenGroup& group) {
  return expected_cost(group.record.axes(), group.cases.size());
}

Effort effort_for(const Campaign& campaign, int pass, std::uint64_t seed) {
  Effort effort{.omp_tolerance = campaign.limits.omp_tolerance, .seed = seed};
  if (pass > 0) {
    effort.min_rounds = 10;
    effort.max_rounds = 80;
    effort.budget_ns = 1e9;
  }
  return effort;
}

}  // namespace

void conduct(const Campaign& campaign, const std::vector<Group>& groups, Bench& bench) {
  std::mt19937_64 random(campaign.seed);
  std::vector<OpenGroup> open;
  for (const Group& group : groups) {
    GroupRecord record(group, campaign.pairing_of);
    std::vector<JobCase> cases = record.judge(campaign.limits).pending;
    open.push_back({std::move(record), std::move(cases)});
  }
  double deadline = bench.seconds() + campaign.budget_seconds;
  for (int pass = 0; !open.empty(); ++pass) {
    Progress progress{.pass = pass};
    double total_cost = 0;
    for (const OpenGroup& group : open) {
      progress.total += std::ssize(group.cases);
      total_cost += cost_of(group);
    }
    campaign.progress(progress);
    bench.refresh();
    std::vector<OpenGroup> still_open;
    for (OpenGroup& waiting : open) {
      if (pass == 0 && progress.done > 0 && bench.seconds() > deadline) break;
      OpenGroup group = std::move(waiting);
      const double spacing = kSpacingSeconds / (pass <= kSpacedPasses ? 1 : 3);
      if (const double wait = group.measured_at + spacing - bench.seconds(); wait > 0)
        bench.sleep(wait);
      const Job job{group.record.axes(), group.cases, pass, effort_for(campaign, pass, random())};
      group.measured_at = bench.seconds();
      group.record.add(job.cases, bench.measure(job));
      const GroupVerdicts verdicts = group.record.judge(campaign.limits);
      campaign.report(verdicts);

      progress.done += std::ssize(job.cases);
      progress.share += cost_of(group) / total_cost;
      campaign.progress(progress);
      group.cases = verdicts.pending;
      if (group.cases.empty()) continue;
      deadline -= kLooksToSettle * (bench.seconds() - group.measured_at);
      still_open.push_back(std::move(group));
    }
    open = std::move(still_open);
  }
  bench.refresh();
}

}  // namespace opbench::harness
