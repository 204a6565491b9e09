// While a program is counted, the probe gives Google Benchmark its CPU times. An ordinary benchmark
// is thereby run for 1, 2 and 4 iterations, and the difference of the last two is exact. For any
// other, the CPU time that it reports says how many intervals its last repetition had.

#include <cmath>

#include "harness/subjects/program/listing.h"
#include "harness/subjects/program/process.h"
#include "harness/subjects/program/report.h"

namespace opbench::harness {
namespace {

using results::BenchmarkRow;

// Returns the row of the last repetition, or else the median of them all.
std::optional<BenchmarkRow> last_row(const std::string& json) {
  std::optional<BenchmarkRow> last;
  for (const BenchmarkRow& row : rows_in(json)) {
    if (row.aggregate.empty() || (!last && row.aggregate == "median")) last = row;
  }
  return last;
}

double cpu_ns_of(const BenchmarkRow& row) { return row.cpu_time.value_or(0) * unit_ns(row); }

std::map<std::uint32_t, double> weights_for(const BenchmarkRow& row, const std::string& name,
                                            std::uint32_t intervals) {
  const double per_iteration = cpu_ns_of(row) / 1e9 / kSeemingSeconds;
  const double iterations =
      row.aggregate.empty() ? row.iterations : std::max(1.0, std::round(1 / per_iteration));
  const double threads = row.threads;
  const double last = threads * std::ceil(per_iteration * iterations / threads - 0.01);
  if (!(last >= 1 && last <= intervals)) return {};
  if (last == 1 && iterations == 4 && intervals >= 3 && results::uses_cpu_time(name) &&
      name.find("/iterations:") == std::string::npos)
    return {{1, -0.5}, {2, 0.5}};
  std::map<std::uint32_t, double> weights;
  for (std::uint32_t i = intervals - static_cast<std::uint32_t>(last); i < intervals; ++i)
    weights[i] = 1 / iterations;
  return weights;
}

class ProgramCaller : public Caller {
 public:
  explicit ProgramCaller(Executable program)
      : program_(std::move(program)), probe_(*program_.options.probe) {}

  Calls call(const Case& c, double seconds) override {
    if (program_.is_static)
      return {{Outcome::Status::kSkipped, "a statically linked program cannot load the probe"}};
    try {
      if (!listing_) {
        Executable plain = program_;
        plain.options.probe = nullptr;
        listing_ = list_benchmarks(plain);
      }
      const Benchmark* benchmark = listing_->find(c.name);
      if (benchmark == nullptr) throw Failure("it does not list it");
      if (std::ranges::count(listing_->benchmarks, benchmark->name, &Benchmark::name) > 1)
        return {{Outcome::Status::kSkipped, "another benchmark has its name, and runs with it"}};
      return run(benchmark->name, seconds);
    } catch (const Failure& fault) {
      return {{Outcome::Status::kFailed, fault.what()}};
    }
  }

 private:
  Calls run(const std::string& name, double seconds) {
    const bool samples = probe_.instrument() == Instrument::kSampler;
    if (!samples) seconds = results::uses_cpu_time(name) ? kSeemingSeconds : 1e-9;
    const MemoryFile json("opbench-results");
    probe_.follow_timer(json);
    Child child(program_, {flags_to_run(name, json, seconds, samples ? 1 : 2)});
    const int status = child.finish();
    const std::optional<BenchmarkRow> row = last_row(json.text());
    if (row && row->verdict == Verdict::kFailed) throw Failure(row->message);
    if (status != 0) throw Failure(child.describe_end());
    if (!row) fail_without_result(child);
    if (row->verdict == Verdict::kSkipped) return {{Outcome::Status::kSkipped, row->message}};

    Calls calls{{.trial = {.candidate = {row->threads}}},
                weights_for(*row, name, probe_.totals().intervals),
                static_cast<double>(probe_.totals().cpu_ns) / cpu_ns_of(*row)};
    if (!probe_.uses_valgrind()) child.check_own_libraries();
    if (samples ? calls.count > 0 : !calls.weights.empty()) return calls;
    return {{Outcome::Status::kSkipped, "the probe could not follow its timer"}};
  }

  Executable program_;
  Probe& probe_;
  std::optional<Listing> listing_;
};

}  // namespace

std::unique_ptr<Caller> open_program_caller(const Executable& program) {
  return std::make_unique<ProgramCaller>(program);
}

}  // namespace opbench::harness
