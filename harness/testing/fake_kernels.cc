// This file builds two versions of a library of CUDA kernels for the fake driver.

#include <utility>

#include <opbench/library.h>

#include "harness/testing/fake_stream.h"

namespace {

using Call = opbench::Call<float>;

void double_from(const Call& call, std::int64_t first) {
  for (std::int64_t i = first; i < call.size(); ++i) call.output(0)[i] = 2 * call.input(0)[i];
}

// An element takes a quarter of a nanosecond, which is 3.2% of the bandwidth of the driver's copy.
void twice(const Call& call, double cost = 1) {
  double_from(call, 0);
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(call.input(0)) % 16 == 0;
  call.stream()->work(cost * (is_aligned ? 0.25 : 0.3) * static_cast<double>(call.size()));
}

int launch_error = 0;

}  // namespace

// These two fake just enough of the CUDA runtime to report a refused launch.
extern "C" int cudaGetLastError() { return std::exchange(launch_error, 0); }
extern "C" const char* cudaGetErrorString(int /*error*/) { return "too many threads"; }

OPBENCH_LIBRARY(lib) {
  const opbench::KernelOptions options{
      .reference = {[](const opbench::Element& e) { return 2 * e.input(0); }},
      .device = opbench::Device::kCuda};
  lib.kernel<float>("steady", options, [](const Call& call) { twice(call); });
  lib.kernel<float>("slows", options,
                    [](const Call& call) { twice(call, FIXTURE_VERSION == 1 ? 1 : 1.1); });
  lib.kernel<float>("faults", options, [](const Call& call) {
    twice(call);
    if (FIXTURE_VERSION == 2) call.stream()->error = 700;
  });
  lib.kernel<float>("decays", options, [](const Call& call) {
    twice(call);
    if (FIXTURE_VERSION == 1 && std::getenv("FIXTURE_BREAK") != nullptr) call.stream()->error = 700;
  });
  lib.kernel<float>("idles", options, [](const Call& /*call*/) {});
  const opbench::KernelOptions without_reference{.device = opbench::Device::kCuda};
  lib.kernel<float>("refused", without_reference, [](const Call& /*call*/) { launch_error = 9; });
  lib.kernel<float>("foreign", without_reference, [](const Call& /*call*/) { launch_error = 209; });
  lib.kernel<float>("silent", without_reference, [](const Call& /*call*/) {});
  lib.kernel<float>("unreferenced", without_reference, [](const Call& call) { twice(call); });
  lib.kernel<float>("overruns", options, [](const Call& call) {
    twice(call);
    call.output(0)[call.size()] = 1;
  });
  lib.kernel<float>("scribbles", options, [](const Call& call) {
    twice(call);
    ++const_cast<float*>(call.input(0))[call.size() - 1];
  });
  lib.kernel<float>("aside", options, [](const Call& call) {
    call.stream()->overtake([&] { double_from(call, 0); });
  });
  lib.kernel<float>("unjoined", options, [](const Call& call) {
    twice(call);
    call.stream()->fork([&call] { double_from(call, call.size() / 2); });
  });
  lib.kernel<float>("waits", options, [](const Call& call) {
    twice(call);
    call.stream()->wait();
  });
}
