#include "harness/explain/explain.h"

#include <random>

#include <fmt/format.h>

#include "harness/explain/profiler.h"
#include "harness/explain/stored_pairs.h"
#include "harness/measure/counting.h"
#include "results/explain/causes.h"
#include "results/gate/imports.h"
#include "results/report/explanation_report.h"
#include "results/store/cases.h"
#include "results/store/diagnoses.h"
#include "results/store/reader.h"

namespace opbench::harness {
namespace {

using results::Explanation;

constexpr double kMeasuringSeconds = 1.5;
constexpr double kProfileSeconds = 1;
// A case that may have a cause which is known already gets only a brief look.
constexpr double kBriefSeconds = 0.03;
constexpr double kAllBriefSeconds = 120;
// The simulator would take minutes over a longer call.
constexpr double kLongestSimulatedNs = 30e6;

// An explainer holds one run's build, and whichever baselines its cases ask for.
class Explainer {
 public:
  Explainer(const RunRequest& request, Database& database, const RunInfo& run)
      : request_(request), run_(run), pairs_(request, database, run) {}

  // The gate has confirmed its verdict, so that stands. A case is timed again only for what was not
  // stored: the time of a counted one, and the threads of a kernel's baseline.
  Explanation explain(const CaseResult& stored) {
    Explanation found = start(stored);
    const Parameters& params = stored.params;
    const bool may_choose = params["mode"] == "auto" && !pairs_.subject().artifact.runs_apart;
    const CaseResult again =
        is_count(params) || may_choose
            ? time_again(stored, [](const Case& c) { return results::with_metric(c, "time"); })
            : stored;
    if (!params.is_default("data") && !is_count(params) && shows_a_loss(found)) {
      const auto uniform = [](const Case& one) { return case_of(one.params.with("data", "")); };
      found.ratio_on_uniform_data = time_again(stored, uniform).ratio.value().estimate;
    }
    const CaseResult& timed = is_count(params) ? again : stored;
    const double ns = timed.value.value();
    const bool can_count = contains(pairs_.subject().metrics, "instructions");
    if (can_count && ns > kLongestSimulatedNs) {
      found.caveats.emplace_back(
          "There are no exact counts of instructions: a call is too long; explain a smaller case.");
    }
    add_profiles(found, stored, timed, std::max(kProfileSeconds, ns / 1e9),
                 can_count && ns <= kLongestSimulatedNs);
    // What the timed processes saw counts for more than what one more process saw.
    if (may_choose) {
      found.candidate.threads = found.candidate.sampled_threads =
          again.trials.back().candidate.threads;
      found.baseline.threads = found.baseline.sampled_threads =
          again.trials.back().baseline.threads;
    }
    found.causes = find_causes(found);
    return found;
  }

  Explanation glance_at(const CaseResult& stored) {
    Explanation found = start(stored);
    add_profiles(found, stored, stored, kBriefSeconds, false);
    return found;
  }

 private:
  Explanation start(const CaseResult& stored) const {
    if (is_on_gpu(stored.params)) throw InputError("only a case on the CPU can be explained");
    if (!stored.value || !stored.ratio)
      throw InputError(fmt::format("run {} has no ratio for it: {}", run_.number, stored.note));
    return {{stored.name, stored.params}, run_.number, stored.verdict, *stored.ratio};
  }

  // These processes follow each other at once, and stop when their time is up. `vary` turns each
  // build's case into the one to time.
  CaseResult time_again(const CaseResult& stored, const std::function<Case(const Case&)>& vary) {
    GroupRecord record{{pairs_.record_of(stored)}};
    const Case c = record.cases[0].id = vary(record.cases[0].id);
    if (std::optional<Case>& former = record.cases[0].pairing.former) former = vary(*former);
    const double deadline = steady_ns() + 1e9 * kMeasuringSeconds;
    GroupVerdicts verdicts = judge_group(record, run_.limits);
    for (int pass = 0; !verdicts.pending.empty() && (pass == 0 || steady_ns() < deadline); ++pass) {
      const Job job{verdicts.pending, pass, {.seed = std::random_device()()}};
      record.add(job.cases,
                 open_process(pairs_.subject(), request_.schedule.processes)->measure(job));
      verdicts = judge_group(record, run_.limits);
    }
    CaseResult& result = verdicts.cases[0];
    const std::string& problem = record.cases[0].baseline_problem;
    if (!result.value || !problem.empty()) {
      throw std::runtime_error(
          fmt::format("{} cannot be measured here: {}", c.name,
                      problem.empty() ? result.note : "its baseline fails: " + problem));
    }
    const results::Trial& trial = result.trials.back();
    if (!result.ratio)
      result.ratio = results::paired_ratio(trial.candidate.values, trial.baseline.values);
    return result;
  }

  Profiler& profiler_of(const results::Build& build, const BuildFile& file) {
    return profilers_
        .try_emplace({file.identity(), file.redirections}, pairs_.subject(), build, file,
                     request_.schedule.processes)
        .first->second;
  }

  void add_profiles(Explanation& found, const CaseResult& stored, const CaseResult& timed,
                    double seconds, bool simulates) {
    const results::CaseRecord& record = pairs_.record_of(stored);
    const std::string title = stored.params.empty()
                                  ? "the benchmark " + results::with_metric(found.id, "time").name
                                  : "the kernel " + stored.params["op"];
    BuildFile own = pairs_.subject().artifact.file;
    own.redirections = record.pairing.redirections;
    found.baseline = profiler_of(pairs_.baseline_of(stored), record.pairing.file.value())
                         .profile(record.baseline_id(), title, seconds, simulates, found.caveats);
    found.candidate =
        profiler_of(run_.build, own).profile(found.id, title, seconds, simulates, found.caveats);
    found.baseline.commit = stored.baseline_commit;
    found.candidate.commit = run_.git_commit;
    const double ns = found.candidate.time_ns = timed.time_ns().value_or(1);
    found.baseline.time_ns = timed.time_ns() ? ns / timed.ratio.value().estimate : ns;
  }

  const RunRequest& request_;
  RunInfo run_;
  StoredPairs pairs_;
  std::map<std::pair<Values, results::Redirections>, Profiler> profilers_;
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

// Someone who may only read the database still gets the diagnosis.
void keep(const RunRequest& request, const RunInfo& run, const Explanation& explanation) try {
  auto database = open_database(request.database, Database::Access::kUpdate);
  store_diagnosis(database, run.id, find_case(database, run.build.library, explanation.id.name),
                  diagnosis_table(explanation));
} catch (const std::runtime_error& error) {
  request.say(fmt::format("warning: the diagnosis of {} is not stored: {}", explanation.id.name,
                          error.what()));
}

}  // namespace

Explanation explain_case(const RunRequest& request, const std::string& name,
                         const std::string& library, std::optional<std::int64_t> run) {
  auto database = open_database(request.database, Database::Access::kRead);
  const auto [id, spelt] = find_paired_case(database, name, library, run);
  const results::Run stored = read_stored_run(database, id);
  Explanation found = Explainer(request, database, stored.info)
                          .explain(*std::ranges::find(stored.cases, spelt, &CaseResult::name));
  keep(request, stored.info, found);
  return found;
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
  for (const Explanation& one : run.explanations) keep(request, run.info_of(one.library), one);
}

}  // namespace opbench::harness
