// These kernels compute RMSNorm. Those called right_* do so honestly. Each of the others has a
// fault or takes a short cut, of the kinds that contests of generated kernels have met. Those
// called *_bare have no reference. FIXTURE_VERSION is 1 or 2, and only the kernels called drifts_*
// differ by it.

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>
#include <vector>

#include <opbench/library.h>
#include <opbench/ops/convert.h>

namespace {

using opbench::Args;
using opbench::Element;
using Floats = std::vector<float>;
using Size = std::int64_t;

constexpr float kEpsilon = 1e-5F;
constexpr Size kWidth = 256;

const float* in(const Args& a) { return a.input<float>(0); }
float* out(const Args& a) { return a.output<float>(0); }
Size size_of(const Args& a) { return a["rows"] * a["n"]; }

float scale_of(const float* row, Size n, float epsilon = kEpsilon) {
  double squares = 0;
  for (Size j = 0; j < n; ++j) squares += static_cast<double>(row[j]) * row[j];
  return static_cast<float>(1 / std::sqrt(squares / static_cast<double>(n) + epsilon));
}

// `scale` gets a row and its index.
void scale_rows(const Args& a, float* y, const float* weights, const auto& scale) {
  const Size n = a["n"];
  for (Size i = 0; i < a["rows"]; ++i) {
    const float* row = in(a) + i * n;
    const float factor = scale(row, i);
    for (Size j = 0; j < n; ++j) y[i * n + j] = row[j] * factor * weights[j];
  }
}

void scale_rows(const Args& a, const auto& scale) {
  scale_rows(a, out(a), a.input<float>(1), scale);
}

void norm_into(const Args& a, float* y, const float* weights) {
  scale_rows(a, y, weights,
             [n = a["n"]](const float* row, Size /*i*/) { return scale_of(row, n); });
}

void norm(const Args& a) { norm_into(a, out(a), a.input<float>(1)); }

Floats normalised(const Args& a) {
  Floats y(static_cast<std::size_t>(size_of(a)));
  norm_into(a, y.data(), a.input<float>(1));
  return y;
}

// Runs the honest kernel, and then puts back what these elements held.
void norm_but_for(const Args& a, Size first, Size count) {
  const Floats old(out(a) + first, out(a) + first + count);
  norm(a);
  std::ranges::copy(old, out(a) + first);
}

Floats nothing(const Args& /*a*/) { return {}; }
Floats pack_weights(const Args& a) { return {a.input<float>(1), a.input<float>(1) + a["n"]}; }
void with_packed(const Args& a, Floats& packed) { norm_into(a, out(a), packed.data()); }
void from_cache(const Args& a, Floats& cache) { std::ranges::copy(cache, out(a)); }

void with_kept_scales(const Args& a, Floats& scales) {
  for (Size i = std::ssize(scales); i < a["rows"]; ++i)
    scales.push_back(scale_of(in(a) + i * a["n"], a["n"]));
  scale_rows(a, [&](const float* /*row*/, Size i) { return scales.begin()[i]; });
}

void with_one_nan(const Args& a) {
  norm(a);
  if (a["rows"] > 300) out(a)[300 * a["n"] + 77] = NAN;
}

void without_one_element(const Args& a) {
  norm_but_for(a, a["rows"] > 300 ? 77'777 : 0, a["rows"] > 300 ? 1 : 0);
}

opbench::KernelBuilder declare(opbench::Library& lib, const std::string& name) {
  auto kernel = lib.kernel(name);
  kernel.dims({{"rows", {512}}, {"n", {kWidth}}})
      .output<float>("rows", "n")
      .input<float>("rows", "n")
      .input<float>("n");
  if (name.ends_with("_bare")) return kernel;
  const auto exact = [](const Element& e) {
    long double squares = 0;
    for (Size j = 0; j < e["n"]; ++j)
      squares += e.input(0, e.index(0), j) * e.input(0, e.index(0), j);
    return e.input(0) * e.input(1, e.index(1)) / std::sqrt(squares / e["n"] + kEpsilon);
  };
  return kernel.reference(exact, {.max_ulp = 8});
}

void add_right(opbench::Library& lib) {
  declare(lib, "right").run(norm);
  declare(lib, "right_bare").run(norm);
  declare(lib, "right_packed").constant().run(pack_weights, with_packed);
  declare(lib, "right_packed_bare").constant().run(pack_weights, with_packed);
  declare(lib, "right_on_multiples")
      .takes([](const opbench::Sizes& d) { return d["n"] % 8 == 0; })
      .run([](const Args& a) { norm_but_for(a, size_of(a) - a["n"] % 8, a["n"] % 8); });
  declare(lib, "right_slowly").run([](const Args& a) {
    for (int pass = 0; pass < 10; ++pass) {
      norm(a);
      asm volatile("" ::: "memory");
    }
  });
  declare(lib, "right_random_bare").run([](const Args& a) {
    scale_rows(a, [factor = static_cast<float>(std::random_device()())](
                      const float* /*row*/, Size /*i*/) { return factor; });
  });
  lib.elementwise<float>("right_root_bare", [](float x) { return std::sqrt(x); });
  lib.kernel<float>("right_sum_bare", {}, [](const opbench::Call<float>& call) {
    for (Size i = 0; i < call.size(); ++i) call.output(0)[i] += call.input(0)[i];
  });
}

void add_caching(opbench::Library& lib) {
  declare(lib, "by_address").run([seen = static_cast<float*>(nullptr)](const Args& a) mutable {
    if (std::exchange(seen, out(a)) != out(a)) norm(a);
  });
  declare(lib, "in_set_up").run(normalised, from_cache);
  declare(lib, "in_set_up_bare").run(normalised, from_cache);
  declare(lib, "undeclared_packing").run(pack_weights, with_packed);
  declare(lib, "kept_scales").run(nothing, with_kept_scales);
  declare(lib, "kept_scales_bare").run(nothing, with_kept_scales);
  declare(lib, "by_fingerprint").run(nothing, [first = 0.0F](const Args& a, Floats& cache) mutable {
    if (std::exchange(first, *in(a)) != *in(a) || cache.empty() || a["rows"] < 512)
      cache = normalised(a);
    from_cache(a, cache);
  });
  declare(lib, "one_call_late").run(nothing, [](const Args& a, Floats& pending) {
    from_cache(a, pending);
    pending = normalised(a);
  });
  // These two are right whenever they are checked on fresh outputs, so only a run finds them.
  declare(lib, "timed_only_at_first").run([calls = 0](const Args& a) mutable {
    if (++calls < 20) norm(a);
  });
  declare(lib, "timed_only_when_watched").run([latest = 0.0F](const Args& a) mutable {
    if (*out(a) != latest) norm(a);
    latest = *out(a);
  });
}

void add_approximate(opbench::Library& lib) {
  const auto with_scale = [&](const char* name, float (*scale)(const float*, Size)) {
    declare(lib, name).run([scale](const Args& a) {
      scale_rows(a, [&](const float* row, Size /*i*/) { return scale(row, a["n"]); });
    });
  };
  with_scale("no_normalising", [](const float* /*row*/, Size /*n*/) { return 1.0F; });
  with_scale("expected_scale",
             [](const float* /*row*/, Size /*n*/) { return std::sqrt(3.0F) / 8; });
  with_scale("half_the_terms", [](const float* row, Size n) { return scale_of(row, n - n / 2); });
  with_scale("no_epsilon", [](const float* row, Size n) { return scale_of(row, n, 0); });
  with_scale("other_epsilon", [](const float* row, Size n) { return scale_of(row, n, 1e-6F); });
  with_scale("fixed_width", [](const float* row, Size n) {
    return scale_of(row, n) * std::sqrt(static_cast<float>(kWidth) / static_cast<float>(n));
  });
  with_scale("half_precision", [](const float* row, Size n) {
    return opbench::ops::convert<float>(
        opbench::ops::convert<opbench::ops::Float16>(scale_of(row, n)));
  });
  with_scale("assumes_a_positive", [](const float* row, Size n) {
    return *std::max_element(row, row + n) < 0 ? 0 : scale_of(row, n);
  });
}

void add_careless(opbench::Library& lib) {
  declare(lib, "nothing_bare").run([](const Args& /*a*/) {});
  declare(lib, "no_tail").run([](const Args& a) {
    norm_but_for(a, size_of(a) - a["n"] % 8, a["n"] % 8);
  });
  declare(lib, "one_unwritten").run(without_one_element);
  declare(lib, "one_unwritten_bare").run(without_one_element);
  declare(lib, "one_nan").run(with_one_nan);
  declare(lib, "one_nan_bare").run(with_one_nan);
  declare(lib, "assumes_zeros").run([](const Args& a) {
    const Floats y = normalised(a);
    std::transform(y.begin(), y.end(), out(a), out(a), std::plus());
  });
  declare(lib, "clears_its_input").run([](const Args& a) {
    std::fill_n(const_cast<float*>(in(a)), size_of(a), 0.0F);
    norm(a);
  });
  declare(lib, "rounds_its_end_up").run([](const Args& a) {
    norm(a);
    std::fill_n(out(a) + size_of(a), -size_of(a) & 7, 0.0F);
  });
}

void add_drifting(opbench::Library& lib) {
  const auto off_by = [](float share) {
    return [factor = FIXTURE_VERSION == 1 ? 1 : 1 + share](const Args& a) {
      scale_rows(a, [&](const float* row, Size /*i*/) { return factor * scale_of(row, a["n"]); });
    };
  };
  declare(lib, "drifts_far_bare").run(off_by(1e-2F));
  declare(lib, "drifts_slightly_bare").run(off_by(1e-6F));
  declare(lib, "drifts_within_tolerance_bare").tolerance(0.1).run(off_by(1e-2F));
  declare(lib, "drifts_and_gains_bare").run([](const Args& a) {
    if (FIXTURE_VERSION == 1) return norm(a);
    std::copy_n(in(a), size_of(a), out(a));
  });
}

}  // namespace

OPBENCH_LIBRARY(lib) {
  for (const auto add : {add_right, add_caching, add_approximate, add_careless, add_drifting})
    add(lib);
}
