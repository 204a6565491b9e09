#include "harness/explain/profiler.h"

#include "harness/code/elf.h"
#include "harness/system/tools.h"

namespace opbench::harness {
namespace {

// Only the code around this many of the places with the most samples is read.
constexpr std::size_t kMostPlaces = 12;
constexpr const char* kKernelPrefix = "the kernel ";

std::string file_name_of(const Address& address) {
  return std::filesystem::path(address.file).filename();
}

// The simulator runs copies of a build's files, which have the same names.
Address by_file_name(const Address& address) { return {file_name_of(address), address.offset}; }

bool is_allocator(const std::string& name) {
  return name.starts_with("operator new") ||
         contains({"malloc", "calloc", "realloc", "aligned_alloc", "memalign", "posix_memalign"},
                  name);
}

std::map<Address, double> shares_of_places(const Observation& sampled) {
  double total = 0;
  for (const auto& entry : sampled.stacks) total += entry.second;
  std::map<Address, double> shares;
  for (const auto& [stack, samples] : sampled.stacks) shares[stack[0]] += samples / total;
  return shares;
}

}  // namespace

Profiler::Profiler(const Subject& subject, const results::Build& build, const BuildFile& file,
                   const ProcessOptions& options)
    : build_(subject, file, options), made_{build.hash} {
  made_.compilers = read_compiler_notes(file.path).compilers;
  for (const std::string& line : split(build.flags, " | ")) {
    if (!line.empty()) made_.command_lines.insert(line);
  }
  for (const Dependency& library : file.libraries) made_.libraries[library.name] = library.hash;
}

Binary& Profiler::binary_of(const std::string& file) {
  return binaries_.try_emplace(file, file).first->second;
}

std::string Profiler::name_at(const Address& address) {
  if (address.file.empty()) return "(generated code)";
  const std::string symbol = binary_of(address.file).function_at(address.offset);
  if (symbol.empty()) return file_name_of(address) + " (no symbols)";
  if (symbol.find("7opbench7harness7preload") != std::string::npos) return "(opbench's probe)";
  // A lambda's code is inlined into the wrapper that the library's header puts around it.
  if (symbol.starts_with("_ZNSt17_Function_handler") &&
      symbol.find("prepare_kernel") != std::string::npos)
    return kKernelPrefix + kernel_;
  const auto [entry, is_new] = names_.try_emplace(symbol);
  if (is_new) entry->second = readable_name(symbol);
  return entry->second;
}

results::Function& Profiler::function_at(const Address& address, results::Profile& profile) {
  results::Function& function = profile.functions[name_at(address)];
  function.is_own = build_.owns(address);
  function.file = file_name_of(address);
  return function;
}

// A stack begins with the case's code, below the frames of opbench or of Google Benchmark.
void Profiler::add_stacks(const Observation& sampled, results::Profile& profile) {
  double total = 0;
  for (const auto& entry : sampled.stacks) total += entry.second;
  for (const auto& [stack, samples] : sampled.stacks) {
    function_at(stack[0], profile).share += samples / total;
    Values names;
    std::size_t kept = 1;
    for (const Address& frame : stack) {
      if (frame.file.ends_with("libopbench_probe.so")) continue;
      if (!names.empty() && is_of_the_harness(frame.file)) break;
      const std::string name = name_at(frame);
      if (!names.empty() && name.starts_with("benchmark::internal::BenchmarkInstance")) break;
      if (names.empty() || name != names.back()) names.push_back(name);
      if (build_.owns(frame)) kept = names.size();
      if (name.starts_with(kKernelPrefix)) break;
    }
    names.resize(std::min(kept, names.size()));
    std::ranges::reverse(names);
    profile.stacks[names] += samples / total;
  }
}

void Profiler::add_counts(const Execution& execution, results::Profile& profile) {
  for (const auto& [address, costs] : execution.costs) {
    if (costs.instructions != 0) function_at(address, profile).instructions += costs.instructions;
  }
  for (const auto& [ends, count] : execution.calls) {
    if (count == 0) continue;
    function_at(ends.second, profile).calls += count;
    if (is_allocator(name_at(ends.second)) && !is_allocator(name_at(ends.first)))
      function_at(ends.first, profile).allocations += count;
  }
  // One call is a difference, in which a warmer cache can make a small count negative.
  const Costs total = execution.total();
  profile.counts = {std::max(total.instructions, 0.0), std::max(total.accesses, 0.0),
                    std::max(total.cache_misses, 0.0), std::max(total.mispredictions, 0.0)};
}

bool Profiler::add_code(const Observation& sampled, const Execution& execution,
                        results::Profile& profile) {
  const std::map<Address, double> shares = shares_of_places(sampled);
  std::map<Address, double> executions;
  for (const auto& [address, costs] : execution.costs)
    executions[by_file_name(address)] = costs.instructions;
  std::multimap<double, Address, std::greater<>> places;
  double unseen_share = 0;
  for (const auto& [address, share] : shares) {
    places.emplace(share, address);
    if (build_.owns(address) && !executions.contains(by_file_name(address))) unseen_share += share;
  }
  std::map<std::string, std::string> files;  // Each function's code is of one file.
  for (std::size_t read = 0; const auto& [share, address] : places) {
    std::vector<results::Instruction>& code = function_at(address, profile).code;
    const auto has = [&code](std::uint64_t offset) {
      return std::ranges::binary_search(code, offset, {}, &results::Instruction::address);
    };
    if (files.emplace(name_at(address), address.file).first->second != address.file ||
        has(address.offset) || read++ >= kMostPlaces)
      continue;
    std::vector<results::Instruction> more;
    for (results::Instruction one : binary_of(address.file).code_around(address.offset)) {
      const Address place{address.file, one.address};
      one.share = shares.contains(place) ? shares.at(place) : 0;
      one.executions = executions[by_file_name(place)];
      if (!has(one.address)) more.push_back(one);
    }
    code.insert(code.end(), more.begin(), more.end());
    std::ranges::sort(code, {}, &results::Instruction::address);
  }
  return unseen_share < 0.2;
}

results::Profile Profiler::profile(const Case& c, const std::string& kernel, double seconds,
                                   bool simulates, Values& caveats) {
  kernel_ = kernel;
  const auto note = [&](const std::string& lacking, const std::string& reason) {
    const std::string text = "There are no " + lacking + ": " + reason + '.';
    if (!reason.empty() && !contains(caveats, text)) caveats.push_back(text);
    return reason.empty();
  };
  results::Profile profile = made_;
  const Observation heap = build_.observe(c, Instrument::kHeap);
  if (note("counts of allocations", heap.outcome.reason)) profile.allocations = heap.allocations;
  profile.allocated_bytes = heap.allocated_bytes;
  profile.peak_bytes = heap.peak_bytes;

  const Observation sampled = build_.observe(c, Instrument::kSampler, seconds);
  note("profiles", sampled.outcome.reason);
  note("names of functions, and no disassembly", lack_of("objdump"));
  profile.threads = std::max(sampled.threads, sampled.outcome.trial.candidate.threads);
  profile.route = sampled.outcome.route;
  profile.page_faults = sampled.page_faults;
  profile.denormal_share = sampled.denormal_share;
  profile.hardware = sampled.hardware;
  add_stacks(sampled, profile);

  constexpr const char* kCounts = "exact counts of instructions";
  simulates = simulates && note(kCounts, lack_of("valgrind")) && note(kCounts, lack_of("objcopy"));
  const Observation simulated =
      simulates ? build_.observe(c, Instrument::kSimulator) : Observation();
  const bool ran_the_same = add_code(sampled, simulated.execution, profile);
  if (simulates && note(kCounts, simulated.outcome.reason) &&
      note(kCounts, ran_the_same ? "" : "Valgrind ran other code than this processor does"))
    add_counts(simulated.execution, profile);
  return profile;
}

}  // namespace opbench::harness
