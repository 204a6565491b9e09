#include "harness/probe/callgrind.h"

#include <sstream>
#include <utility>

#include "harness/names.h"
#include "harness/system/install.h"

namespace opbench::harness {
namespace {

// A line leaves out the zeros at its end.
Costs read_costs(std::istream& numbers, const Values& events) {
  Costs costs;
  double number = 0;
  for (auto event = events.begin(); event != events.end() && numbers >> number; ++event) {
    if (*event == "Ir") costs.instructions += number;
    if (*event == "Dr" || *event == "Dw") costs.accesses += number;
    if (*event == "D1mr" || *event == "D1mw") costs.cache_misses += number;
    if (*event == "Bcm" || *event == "Bim") costs.mispredictions += number;
  }
  // Valgrind loads some vectors lane by lane.
  costs.accesses = std::min(costs.accesses, costs.instructions);
  return costs;
}

}  // namespace

void Costs::add(const Costs& other, double weight) {
  instructions += weight * other.instructions;
  accesses += weight * other.accesses;
  cache_misses += weight * other.cache_misses;
  mispredictions += weight * other.mispredictions;
}

Costs Execution::total() const {
  Costs sum;
  for (const auto& entry : costs) sum.add(entry.second);
  return sum;
}

void add_dump(std::istream& dump, double weight,
              const std::function<Address(std::uint64_t)>& locate, Execution& execution) {
  const auto known = [&](const Address& address) {
    return address.file == "???" ? locate(address.offset) : address;
  };
  Values events;
  std::string object;
  std::string called_object;  // It is empty if the next call stays within the object.
  std::optional<std::pair<Address, double>> call;
  for (std::string line; std::getline(dump, line);) {
    std::istringstream rest(line.starts_with("calls=") ? line.substr(6) : line);
    if (line.starts_with("events:")) events = split(trim(line.substr(7)), " ");
    if (line.starts_with("cob=")) called_object = line.substr(4);
    if (line.starts_with("ob=")) object = line.substr(3);
    if (line.starts_with("calls=")) {
      call.emplace(Address{called_object.empty() ? object : std::exchange(called_object, "")}, 0);
      rest >> call->second >> std::hex >> call->first.offset;
    }
    if (!line.starts_with("0x")) continue;
    Address address{object};
    rest >> std::hex >> address.offset >> std::dec;
    address = known(address);
    const bool is_counted = !is_of_the_harness(address.file) && !is_openmp_runtime(address.file);
    // The line after a call gives all that the callee cost, which is listed under that too.
    if (is_counted && call) execution.calls[{address, known(call->first)}] += weight * call->second;
    if (is_counted && !call) execution.costs[address].add(read_costs(rest, events), weight);
    call.reset();
  }
}

bool is_openmp_runtime(const std::string& file) {
  const std::string_view name = std::string_view(file).substr(file.rfind('/') + 1);
  return name.starts_with("libgomp") || name.starts_with("libomp") || name.starts_with("libiomp");
}

bool is_of_the_harness(const std::string& file) {
  static const std::string program = this_program();
  static const std::string probe = probe_library().filename();
  return file == program || file.ends_with(probe);
}

}  // namespace opbench::harness
