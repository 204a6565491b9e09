// Each of these test kernels does one thing wrong.

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <utility>

#include <opbench/library.h>

namespace {

using Call = opbench::Call<float>;

opbench::Definition idle() {
  return {.name = "idle",
          .forward_dtypes = {opbench::DType::kFloat32},
          .layout =
              [](const opbench::Case& request) {
                return opbench::Layout{{{request.dtype, request.shape}},
                                       {{request.dtype, request.shape}}};
              },
          .prepare =
              [](const auto& /*request*/, const auto& /*engine*/) {
                return opbench::Prepared{[](std::int64_t /*iterations*/) { return 1; }};
              },
          .reference =
              [](const opbench::Case& request) {
                return [&](std::size_t /*output*/, std::int64_t /*index*/) {
                  return opbench::exactly(request.dtype, 0);
                };
              }};
}

opbench::Definition unsorted() {
  return {.name = "unsorted",
          .forward_dtypes = {opbench::DType::kFloat32},
          .layout =
              [](const opbench::Case& request) {
                const opbench::Operand rows{.shape = request.shape, .storage = request.storages[0]};
                return opbench::Layout{{rows}, {rows}};
              },
          .prepare =
              [](const opbench::Case& request, const auto& /*engine*/) {
                return opbench::Prepared{[from = request.patterns[0],
                                          to = request.rooms[0]](std::int64_t /*iterations*/) {
                  std::ranges::reverse_copy(from.indices, to.indices.begin());
                  *to.stored = from.entries();
                  return 1;
                }};
              },
          .storages = {opbench::Storage::kRowSparse}};
}

}  // namespace

OPBENCH_LIBRARY(lib) {
  lib.kernel<float>("eager", {.parallel = true}, [](const Call& call) {
    const float* x = call.input(0);
    float* y = call.output(0);
    if (call.parallel(true)) {
#pragma omp parallel for
      for (std::int64_t i = 0; i < call.size(); ++i) y[i] = 2 * x[i];
    } else {
      for (std::int64_t i = 0; i < call.size(); ++i) y[i] = 2 * x[i];
    }
  });
  lib.kernel<float>("crashes", {.outputs = 0, .parallel = true}, [](const Call& call) {
    if (call.parallel(false)) std::raise(SIGSEGV);
  });
  lib.kernel<float>("hangs", {}, [](const Call& /*call*/) { pause(); });
  // "hogs" dies as a process that took all the memory does. "starves" is refused an allocation.
  lib.kernel<float>("hogs", {}, [](const Call& /*call*/) { std::raise(SIGKILL); });
  lib.kernel<float>("starves", {}, [](const Call& /*call*/) { throw std::bad_alloc(); });
  lib.kernel<float>("stalls", {.outputs = 0}, [](const Call& /*call*/) {
    if (std::getenv("FAULTY_STALL") != nullptr) pause();
  });
  lib.kernel<float>("tires", {.outputs = 0}, [calls = 0](const Call& /*call*/) mutable {
    if (++calls > 100) throw std::runtime_error("enough");
  });
  lib.kernel<float>("overruns", {}, [](const Call& call) { call.output(0)[call.size()] = 1; });
  lib.kernel<float>("scribbles", {},
                    [](const Call& call) { ++*const_cast<float*>(call.input(0)); });
  lib.kernel<float>("chatters", {.outputs = 0}, [said = false](const Call& /*call*/) mutable {
    if (!std::exchange(said, true)) std::puts("hello");
  });
  lib.kernel<float>("garbles", {}, [](const Call& /*call*/) {
    throw std::runtime_error("caf\xe9 \xef\xbf\xbf for @all");
  });
  lib.add(idle());
  opbench::Definition tiled = idle();
  tiled.name = "tiled";
  tiled.attributes = {{"K", std::int64_t{4}}};
  lib.add(tiled);
  lib.add(unsorted());
  lib.elementwise<float>("miscounts", [](auto x) { return x + 1; },
                         {.reference = {[](const opbench::Element& e) { return e.input(0) + 2; }}});
  lib.kernel<float>(
      "unready", {}, [](const Call& /*call*/) -> int { throw 7; },
      [](const Call& /*call*/, int /*state*/) {});
}
