// This peer shows the speed that memory allows. For each operator that memory should bound, it
// moves as many bytes: with memcpy for one input, and with STREAM's triad for two.
#include <cstring>

#include "suites/peers/peer.h"

namespace opbench::peers {
namespace {

template <class T>
void offer_moves(Library& lib) {
  const auto add = [&](std::string_view op, auto loop) {
    Peer peer = split_evenly<T>(op, ops::dtype_of<T>(), loop);
    peer.is_checked = false;
    offer(lib, peer);
  };
  for (const char* op : {"identity", "negative", "abs", "sign", "relu", "square", "degrees",
                         "radians", "floor", "ceil", "trunc", "fix", "rint", "round"}) {
    add(op, [](T* out, const T* a, const T* /*b*/, std::int64_t size) {
      std::memcpy(out, a, static_cast<std::size_t>(size) * sizeof(T));
    });
  }
  for (const char* op : {"add", "sub", "mul", "maximum", "minimum", "equal", "not_equal", "less",
                         "less_equal", "greater", "greater_equal"}) {
    add(op, [](T* out, const T* a, const T* b, std::int64_t size) {
      // The triad works on the bits, so that it is equally cheap in every dtype.
      using Word = std::uint16_t;
      auto* sum = reinterpret_cast<Word*>(out);
      const auto* x = reinterpret_cast<const Word*>(a);
      const auto* y = reinterpret_cast<const Word*>(b);
      for (std::int64_t i = 0; i < size * std::int64_t{sizeof(T) / 2}; ++i)
        sum[i] = static_cast<Word>(x[i] + 3 * y[i]);
    });
  }
}

}  // namespace
}  // namespace opbench::peers

OPBENCH_LIBRARY(lib) {
  opbench::peers::offer_moves<opbench::ops::Float16>(lib);
  opbench::peers::offer_moves<float>(lib);
  opbench::peers::offer_moves<double>(lib);
}
