#include "harness/probe/probe.h"

#include <unistd.h>

#include <cmath>
#include <fstream>
#include <random>

#include <boost/algorithm/string/replace.hpp>

#include "harness/system/install.h"

namespace opbench::harness {
namespace {

// A thread has work if it was found in the case's code so often, as a share of the calling
// thread's samples. In a very short parallel region it may only ever be found spinning.
constexpr double kWorkingShare = 0.02;
constexpr double kSpinningShare = 0.7;
// A thread gives at most so many samples. The least period is a prime number, so that they keep
// step with no loop of a round length.
constexpr double kMostSamples = 4000;
constexpr long kLeastPeriodNs = 250'007;

}  // namespace

Probe::Probe(Instrument instrument)
    : instrument_(instrument),
      library_(open_to_read(probe_library())),
      record_(memory_.map<ProbeRecord>()) {
  record_->instrument = instrument;
  // A loop's first and last steps depend on where its data lie, which must favour no build for
  // good.
  if (instrument == Instrument::kCallgrind) record_->heap_offset = std::random_device()() % 4096;
  if (instrument == Instrument::kCallgrind || instrument == Instrument::kSimulator)
    dumps_.emplace("opbench-callgrind");
}

Values Probe::wrapper() const {
  if (!dumps_) return {};
  const std::string file = boost::replace_all_copy((dumps_->path() / "dump").string(), "%", "%%");
  Values words = split(
      "valgrind --command-line-only=yes --tool=callgrind --quiet --vgdb=no --read-inline-info=no "
      "--dump-instr=yes --dump-line=no --compress-strings=no --compress-pos=no "
      "--zero-before=opbench_probe_clear --dump-before=opbench_probe_dump "
      "--toggle-collect=opbench_probe_uncounted --collect-atstart=yes",
      " ");
  words.insert(words.end(), {"--callgrind-out-file=" + file, "--log-file=" + file + "-log"});
  if (instrument_ == Instrument::kSimulator)
    words.insert(words.end(), {"--cache-sim=yes", "--branch-sim=yes"});
  return words;
}

// LD_PRELOAD is a list, so the library is named by a path that holds no colon or space.
void Probe::add_variables(std::map<std::string, std::string>& variables) const {
  prepend(variables, "LD_PRELOAD", MemoryFile::path_of(library_));
  variables.insert(
      {{kRecordVariable, memory_.path()}, {kProbeParentVariable, std::to_string(getpid())}});
  // A team that has been counted must not spin on the cores while another is timed.
  if (instrument_ != Instrument::kSampler) variables["OMP_WAIT_POLICY"] = "passive";
  if (!dumps_) return;
  variables["OPBENCH_PADDING"] = std::string(record_->heap_offset, '.');  // It moves the stack.
  // Valgrind would otherwise ask a server for the system's debugging information.
  variables["DEBUGINFOD_URLS"] = "";
  // Valgrind counts each byte of `rep movsb`, which memcpy chooses by where its operands lie.
  std::string& tunables = variables["GLIBC_TUNABLES"];
  if (!tunables.empty()) tunables += ':';
  tunables +=
      "glibc.cpu.x86_rep_movsb_threshold=0x7fffffffffff:glibc.cpu.x86_rep_stosb_threshold="
      "0x7fffffffffff";
}

void Probe::follow_timer(const MemoryFile& results) {
  record_->results = {};
  results.path().copy(record_->results.data(), record_->results.size() - 1);
}

void Probe::clear(double seconds) {
  record_->period_ns = std::max(kLeastPeriodNs, std::lround(1e9 * seconds / kMostSamples));
  record_->file_count = 1;
  std::construct_at(&record_->totals);
  if (!dumps_) return;
  for (const auto& entry : std::filesystem::directory_iterator(dumps_->path()))
    std::filesystem::remove(entry.path());
}

Observation Probe::read(const Calls& calls) const {
  Observation seen{.outcome = calls.outcome, .python_version = calls.python_version};
  if (seen.outcome.status != Outcome::Status::kTimed) return seen;
  if (instrument_ == Instrument::kHeap) read_heap(calls, seen);
  if (instrument_ == Instrument::kSampler) read_samples(calls, seen);
  if (dumps_) read_dumps(calls, seen);
  return seen;
}

void Probe::read_heap(const Calls& calls, Observation& seen) const {
  if (record_->misses_allocations) {
    seen.outcome = {Outcome::Status::kSkipped,
                    "it has its own malloc or operator new, whose allocations cannot be counted"};
    return;
  }
  for (const auto& [interval, weight] : calls.weights) {
    const ProbeRecord::Heap& heap = record_->heap[interval % record_->heap.size()];
    seen.allocations += weight * static_cast<double>(heap.allocations);
    seen.allocated_bytes += weight * static_cast<double>(heap.bytes);
    if (weight > 0)
      seen.peak_bytes = std::max(seen.peak_bytes, static_cast<double>(heap.peak_bytes));
  }
  // A container that grows allocates in some calls only.
  seen.allocations = std::max(0.0, std::round(seen.allocations - 0.01));
  seen.allocated_bytes = std::max(0.0, seen.allocated_bytes);
}

void Probe::read_dumps(const Calls& calls, Observation& seen) const {
  std::map<std::uint32_t, std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(dumps_.value().path())) {
    const Values parts = split(entry.path().filename().string(), ".");
    if (const auto number = parse_number<std::uint32_t>(parts.back())) files[*number] = entry;
  }
  if (files.size() != totals().intervals) {
    seen.outcome = {Outcome::Status::kFailed, "Callgrind did not write all of its counts"};
    return;
  }
  for (const auto& [interval, weight] : calls.weights) {
    std::ifstream dump(files.at(files.begin()->first + interval));
    add_dump(
        dump, weight, [this](std::uint64_t pointer) { return address_of(pointer); },
        seen.execution);
  }
}

Address Probe::address_of(std::uint64_t pointer) const {
  for (const auto& object : std::span(record_->objects).first(record_->object_count)) {
    if (object.begin <= pointer && pointer < object.end)
      return {object.path.data(), pointer - object.bias};
  }
  return {};
}

void Probe::read_samples(const Calls& calls, Observation& seen) const {
  const auto samples = std::span(record_->stacks).first(totals().stacks);
  const auto calling =
      static_cast<double>(std::ranges::count_if(samples, &ProbeRecord::Stack::is_calling_thread));
  Values files{""};
  for (const ProbeRecord::Path& path :
       std::span(record_->files)
           .first(std::min<std::size_t>(record_->file_count, record_->files.size()))
           .subspan(1)) {
    std::error_code gone;
    const std::string file = std::filesystem::canonical(path.data(), gone);
    files.push_back(gone ? path.data() : file);
  }
  std::map<std::int32_t, double> work;
  for (const ProbeRecord::Stack& sample : samples) {
    const bool spins = is_openmp_runtime(files[sample.frames[0].file]);
    if (!sample.is_calling_thread)
      work[sample.thread] += 1 / (spins ? kSpinningShare : kWorkingShare);
  }
  std::erase_if(work, [&](const auto& entry) { return entry.second < calling; });
  for (const ProbeRecord::Stack& sample : samples) {
    if (sample.depth == 0 ||
        !(sample.is_calling_thread || sample.thread < 0 || work.contains(sample.thread)))
      continue;
    Stack stack{
        {}, {&record_->text[sample.python_begin], sample.python_size}, sample.is_calling_thread};
    for (const ProbeRecord::Frame frame : std::span(sample.frames).first(sample.depth))
      stack.addresses.push_back({files[frame.file], frame.file == 0 ? 0 : frame.offset});
    ++seen.stacks[stack];
    if (sample.met_denormals) seen.denormal_share += 1 / static_cast<double>(samples.size());
  }
  const auto per_call = [&](std::int64_t total) {
    return static_cast<double>(total) / calls.count;
  };
  // Threads that start while calls are made belong to single calls, or else to a new pool.
  const auto started = static_cast<int>(per_call(totals().threads_started) + 0.1);
  if (started > 0) work.erase(work.begin(), work.lower_bound(0));
  seen.threads = 1 + static_cast<int>(work.size()) + started;
  // A command's threads need not work at the same time, so its arm counts them.
  if (record_->follows_processes) seen.threads = 1;
  seen.has_partial_counts = totals().has_partial_counts;
  seen.page_faults = per_call(totals().page_faults);
  for (std::size_t i = 0; i < kHardwareEvents.size(); ++i) {
    if (totals().hardware[i] > 0 && !seen.has_partial_counts)
      seen.hardware[kHardwareEvents[i]] = per_call(totals().hardware[i]);
  }
}

}  // namespace opbench::harness
