#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "harness/run/contender.h"
#include "harness/run/ledger.h"
#include "harness/run/worker_bench.h"
#include "harness/run/workload.h"
#include "results/store/sqlite.h"

// What the commands that measure and store have in common.
namespace opbench::harness {

struct RunRequest {
  Target target;
  std::filesystem::path database;
  std::string label;
  results::Limits limits;
  WorkerOptions workers;
  bool trust_archive = false;
  bool require_gpu = false;
  ProgressHandler progress;
  Say say;
  double budget_seconds = HUGE_VAL;
  std::optional<results::Strictness> strictness = {};
  // Tests put a scripted machine in its place.
  std::function<std::unique_ptr<Bench>(const LibraryFile&, const WorkerOptions&)> open_bench =
      open_worker_bench;
};

// `library` is where the candidate was found.
results::RunInfo describe_run(const RunRequest& request, const Contender& candidate,
                              const std::filesystem::path& library,
                              const std::vector<Group>& groups);

// Once a required GPU has been found, a worker that cannot start it fails its case.
WorkerOptions workers_for(const RunRequest& request, const results::RunInfo& info);

struct RunPlan {
  results::RunInfo info;
  bool is_resumed = false;  // The info is that of a stored run, which goes on.
  LibraryFile library = {};
  std::vector<Group> groups = {};
  PairingOf pairing_of = {};
  std::vector<results::CaseResult> unmeasured = {};  // Their verdicts are known already.
  std::map<std::string, double> thresholds = {};     // By case, where it is not the run's.
};

// Those that the request's suite gives the cases. It warns of a pattern that matches none.
std::map<std::string, double> thresholds_of(const RunRequest& request,
                                            const std::vector<Group>& groups);

// A stored run, held to the request's strictness.
results::Run read_back(Ledger& ledger, const RunRequest& request, std::int64_t number);

// Measures, stores results as they come, and returns the run as it was stored.
results::Run record_run(Ledger& ledger, const RunRequest& request, RunPlan plan);

}  // namespace opbench::harness
