#pragma once

#include <optional>
#include <vector>

// One construct may be called with small work and with large. These functions tell such calls
// apart, by their places among the calls that one call of the case makes.
namespace opbench::results {

// These are the times of a construct's calls in one mode, in their order. They fill whole periods.
struct CallTimes {
  std::vector<double> ns = {};
  std::size_t period = 0;  // One call of the case makes this many. It is 0 if that varies.
};

// These calls are judged together.
struct CallClass {
  std::vector<bool> marks = {};  // It has one for each place. If it is empty, all calls belong.
  double share = 1;              // This share of the calls belongs.
  // These are means.
  double serial_ns = 0;
  double parallel_ns = 0;
  // The crossover lies between these amounts of work, as far as the calls show it.
  double least_crossover_ns = 0;
  double most_crossover_ns = 0;
  // If the calls need two classes but come in no fixed order, they get one, and this is set.
  bool is_mixed = false;
};

// Returns one class, or two if serial wins for the smaller calls and parallel for the larger. The
// marks follow the places in the mode that the code chose.
std::vector<CallClass> classify_calls(const CallTimes& serial, const CallTimes& parallel,
                                      bool chose_parallel);

}  // namespace opbench::results
