#include "harness/explain/explain.h"

#include <random>

#include <fmt/format.h>

#include "harness/explain/profiler.h"
#include "harness/measure/counting.h"
#include "harness/plan/archive.h"
#include "harness/plan/side.h"
#include "results/explain/causes.h"
#include "results/gate/baselines.h"
#include "results/gate/imports.h"
#include "results/store/ancestry.h"
#include "results/store/builds.h"
#include "results/store/reader.h"

namespace opbench::harness {
namespace {

using results::Explanation;

constexpr double kMeasuringSeconds = 3;
constexpr double kProfileSeconds = 0.5;
// A case that may have a cause which is known already gets only a brief look.
constexpr double kBriefSeconds = 0.03;
constexpr double kAllBriefSeconds = 120;
// The simulator would take minutes over a longer call.
constexpr double kLongestSimulatedNs = 30e6;

// An explainer holds one run's build, and whichever baselines its cases ask for.
class Explainer {
 public:
  Explainer(const RunRequest& request, Database& database, const RunInfo& run)
      : request_(request),
        database_(database),
        run_(run),
        lineage_(read_lineage(database, run.id)),
        side_(open_build(request, run)),
        profiler_(*side_.subject, run.build, side_.subject->artifact.file,
                  request.schedule.processes) {}

  Explanation explain(const CaseResult& stored) {
    const Case c{stored.name, stored.params};
    const CaseResult timed =
        measure_again(stored, [](const Case& one) { return results::with_metric(one, "time"); });
    const CaseResult own = is_count(c.params) ? measure_again(stored, std::identity()) : timed;
    Explanation found{c, run_.number, own.verdict, own.ratio.value()};
    if (!c.params.is_default("data") && !is_count(c.params) && shows_a_loss(found)) {
      const auto uniform = [](const Case& one) { return case_of(one.params.with("data", "")); };
      found.ratio_on_uniform_data = measure_again(stored, uniform).ratio.value().estimate;
    }
    const double ns = timed.value.value();
    if (ns > kLongestSimulatedNs) {
      found.caveats.emplace_back(
          "There are no exact counts of instructions: a call is too long; explain a smaller case.");
    }
    add_profiles(found, stored, kProfileSeconds, ns <= kLongestSimulatedNs);
    set_times(found, timed);
    // What the timed processes saw counts for more than what one more process saw.
    const results::Trial& trial = timed.trials.back();
    if (trial.candidate.threads != trial.baseline.threads ||
        (c.params["mode"] == "auto" && trial.candidate.threads > 1)) {
      found.candidate.threads = trial.candidate.threads;
      found.baseline.threads = trial.baseline.threads;
    }
    found.causes = find_causes(found);
    return found;
  }

  // It takes the times as they were stored.
  Explanation glance_at(const CaseResult& stored) {
    Explanation found{
        {stored.name, stored.params}, run_.number, stored.verdict, stored.ratio.value()};
    add_profiles(found, stored, kBriefSeconds, false);
    set_times(found, stored);
    return found;
  }

 private:
  struct Baseline {
    Baseline(const Subject& subject, const results::Build& build, const BuildFile& file,
             const ProcessOptions& options)
        : pairing(pair_builds({build, file}, subject.artifact)),
          profiler(subject, build, file, options) {}

    Pairing pairing;
    Profiler profiler;
  };

  static Side open_build(RunRequest request, const RunInfo& run) {
    if (run.build.hash.empty())
      throw InputError(fmt::format("run {} has imported results, and no build to run", run.number));
    request.target.options = {.name = run.build.library,
                              .arguments = request.target.options.arguments};
    Side side = find_side(std::to_string(run.number), request);
    if (!side.subject) throw InputError(side.blind_spot.cause);
    if (!side.subject->has_callers())
      throw InputError("only libraries and Google Benchmark programs can be explained");
    return side;
  }

  static void set_times(Explanation& found, const CaseResult& timed) {
    const double ns = timed.time_ns().value_or(1);
    found.candidate.time_ns = ns;
    found.baseline.time_ns = timed.time_ns() ? ns / timed.ratio.value().estimate : ns;
  }

  Baseline& baseline_of(const CaseResult& stored) {
    if (is_on_gpu(stored.params)) throw InputError("only a case on the CPU can be explained");
    if (const auto known = baselines_.find(stored.baseline); known != baselines_.end())
      return known->second;
    const Pairing archived = find_archived(database_, stored.baseline, request_.trust_archive);
    if (!archived.file)
      throw InputError("its baseline cannot be run: " + archived.blind_spot.cause);
    return baselines_
        .try_emplace(stored.baseline, *side_.subject, read_build(database_, stored.baseline),
                     *archived.file, request_.schedule.processes)
        .first->second;
  }

  results::CaseRecord record_of(const CaseResult& stored) {
    results::CaseRecord record{{stored.name, stored.params}, baseline_of(stored).pairing};
    record.pairing.threshold = stored.threshold;
    record.pairing.former = find_former_case(database_, lineage_, stored.name, stored.baseline);
    return record;
  }

  // The gate has confirmed its verdict already. So these processes follow each other at once, and
  // stop when their time is up. `vary` turns each build's case into the one to measure.
  CaseResult measure_again(const CaseResult& stored, const std::function<Case(const Case&)>& vary) {
    GroupRecord record{{record_of(stored)}};
    const Case c = record.cases[0].id = vary(record.cases[0].id);
    if (std::optional<Case>& former = record.cases[0].pairing.former) former = vary(*former);
    const double deadline = steady_ns() + 1e9 * kMeasuringSeconds;
    GroupVerdicts verdicts = judge_group(record, run_.limits);
    for (int pass = 0; !verdicts.pending.empty() && (pass == 0 || steady_ns() < deadline); ++pass) {
      const Job job{verdicts.pending, pass, {.seed = std::random_device()()}};
      record.add(job.cases,
                 open_process(*side_.subject, request_.schedule.processes)->measure(job));
      verdicts = judge_group(record, run_.limits);
    }
    CaseResult& result = verdicts.cases[0];
    // A case that is not steady takes longer to measure than there is time for.
    if (!result.ratio && c.name == stored.name && !verdicts.pending.empty() &&
        record.cases[0].baseline_problem.empty()) {
      result.ratio = stored.ratio;
    }
    if (!verdicts.pending.empty() && result.ratio && result.ratio->low > 1 &&
        (stored.verdict == Verdict::kSlower || stored.verdict == Verdict::kLayout))
      result.verdict = stored.verdict;
    if (result.value && result.ratio) return result;
    throw std::runtime_error(
        fmt::format("{} cannot be measured here: {}", c.name,
                    record.cases[0].baseline_problem.empty()
                        ? result.note
                        : "its baseline fails: " + record.cases[0].baseline_problem));
  }

  void add_profiles(Explanation& found, const CaseResult& stored, double seconds, bool simulates) {
    const std::string& kernel = stored.params["op"];
    found.baseline = baseline_of(stored).profiler.profile(record_of(stored).baseline_id(), kernel,
                                                          seconds, simulates, found.caveats);
    found.candidate = profiler_.profile(found.id, kernel, seconds, simulates, found.caveats);
    found.baseline.commit = stored.baseline_commit;
    found.candidate.commit = run_.git_commit;
  }

  const RunRequest& request_;
  Database& database_;
  RunInfo run_;
  Lineage lineage_;
  Side side_;
  Profiler profiler_;
  std::map<std::string, Baseline> baselines_;
};

// The worst comes first.
std::vector<const CaseResult*> open_slowdowns(const results::Run& run) {
  std::vector<const CaseResult*> slowdowns;
  for (const CaseResult& c : run.cases) {
    if (c.verdict == Verdict::kSlower && !holds(c.waiver) && c.value) slowdowns.push_back(&c);
  }
  std::ranges::stable_sort(slowdowns, std::greater(),
                           [](const CaseResult* c) { return c->ratio.value().estimate; });
  return slowdowns;
}

}  // namespace

Explanation explain_case(const RunRequest& request, const std::string& name,
                         const std::string& library, std::optional<std::int64_t> run) {
  auto database = open_database(request.database, Database::Access::kRead);
  const auto [id, spelt] = find_paired_case(database, name, library, run);
  const results::Run stored = read_stored_run(database, id);
  return Explainer(request, database, stored.info)
      .explain(*std::ranges::find(stored.cases, spelt, &CaseResult::name));
}

void explain_findings(const RunRequest& request, std::size_t count, results::Run& run) {
  const std::vector<const CaseResult*> slowdowns = open_slowdowns(run);
  if (count == 0 || slowdowns.empty()) return;
  auto database = open_database(request.database, Database::Access::kRead);
  std::map<std::string, std::optional<Explainer>> explainers;
  std::set<std::string> problems;
  double brief_seconds = 0;
  for (const CaseResult* c : slowdowns) {
    const auto [place, is_first] = explainers.try_emplace(c->library);
    std::optional<Explainer>& explainer = place->second;
    if (!is_first && !explainer) continue;
    try {
      if (is_first) explainer.emplace(request, database, run.info_of(c->library));
      if (!run.explanations.empty() && brief_seconds < kAllBriefSeconds) {
        const double start = steady_ns();
        const Explanation glance = explainer->glance_at(*c);
        brief_seconds += (steady_ns() - start) / 1e9;
        const auto known = std::ranges::find_if(run.explanations, [&](const Explanation& one) {
          return one.library == c->library && shows_a_loss(one) && share_a_cause(one, glance);
        });
        if (known != run.explanations.end()) {
          known->same_cause.push_back(full_name(*c));
          continue;
        }
      }
      if (run.explanations.size() >= count) continue;
      request.say("explaining " + c->name);
      run.explanations.push_back(explainer->explain(*c));
      run.explanations.back().library = c->library;
    } catch (const std::exception& error) {
      if (problems.insert(error.what()).second)
        request.say(fmt::format("warning: {} is not explained: {}", c->name, error.what()));
    }
  }
}

}  // namespace opbench::harness
