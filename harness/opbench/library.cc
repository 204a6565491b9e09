#include "opbench/library.h"

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "opbench/ops/families/elementwise.h"

namespace opbench {
namespace {

// Names stand between slashes in case names, and in comma lists and globs on the command line.
void check_name(const std::string& name) {
  const auto is_unfit = [](unsigned char c) {
    return c <= ' ' || std::string_view("/,*?[]\\").find(static_cast<char>(c)) != std::string::npos;
  };
  if (name.empty() || std::ranges::any_of(name, is_unfit)) {
    throw std::invalid_argument("operator name \"" + name +
                                R"(" must not be empty, or hold a space or any of / , * ? [ ] \)");
  }
}

template <class T>
bool overlap(const std::vector<T>& a, const std::vector<T>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

// Every tensor has the case's shape and dtype.
auto uniform_layout(const KernelOptions& options) {
  return [=](const Case& request) {
    const Operand operand{request.dtype, request.shape, options.range};
    Layout layout{std::vector(static_cast<std::size_t>(options.inputs), operand),
                  std::vector(static_cast<std::size_t>(options.outputs), operand)};
    for (std::size_t k = 0; k < options.ranges.size(); ++k)
      layout.inputs[k].range = options.ranges[k];
    if (options.bytes_moved)
      layout.bytes_moved = options.bytes_moved(request.shape.elements(), size_of(request.dtype));
    return with_request(layout, request.request);
  };
}

void check_options(const std::string& name, const KernelOptions& options) {
  const auto require = [&](bool condition, const char* rule) {
    if (!condition) throw std::invalid_argument("kernel " + name + ": " + rule);
  };
  require(options.inputs >= 0 && options.outputs >= 0,
          "the number of inputs or outputs is negative");
  require(!(options.parallel || options.pool) || options.device == Device::kCpu,
          "a CUDA kernel has no OpenMP modes");
  require(options.ranges.empty() || std::ssize(options.ranges) == options.inputs,
          ".ranges needs one range for each input");
  for (const std::size_t k : options.constants)
    require(std::cmp_less(k, options.inputs), ".constants names an input that it does not have");
  require(options.tolerance >= 0 && options.tolerance < 1, ".tolerance is a share, like 1e-3");
  for (const Domain& range : options.ranges.empty() ? std::vector{options.range} : options.ranges) {
    require(range.low <= range.high && std::isfinite(range.high - range.low),
            "a range must be finite, with its low end first");
  }
}

// Makes a team's size OpenMP's default while it lives.
class DefaultTeam {
 public:
  explicit DefaultTeam(int threads) { omp_set_num_threads(threads); }
  DefaultTeam(const DefaultTeam&) = delete;
  DefaultTeam& operator=(const DefaultTeam&) = delete;
  ~DefaultTeam() { omp_set_num_threads(before_); }

 private:
  int before_ = omp_get_max_threads();
};

}  // namespace

void Library::add(Definition definition) {
  check_name(definition.name);
  if (!definition.layout || !definition.prepare) {
    throw std::invalid_argument("operator " + definition.name + " needs a layout and a prepare");
  }
  for (const Definition& other : definitions_) {
    if (other.name != definition.name) continue;
    if (!std::ranges::equal(other.dimensions, definition.dimensions, {}, &Dimension::name,
                            &Dimension::name)) {
      throw std::invalid_argument("operator " + other.name +
                                  " is registered with two lists of dimensions");
    }
    if (!overlap(other.devices, definition.devices)) continue;
    if (overlap(other.forward_dtypes, definition.forward_dtypes) ||
        overlap(other.backward_dtypes, definition.backward_dtypes)) {
      throw std::invalid_argument("operator " + other.name + " is registered twice for one dtype");
    }
    if (other.parallel != definition.parallel) {
      throw std::invalid_argument("operator " + other.name + " is parallel for only some dtypes");
    }
  }
  definitions_.push_back(std::move(definition));
}

void Library::add_elementwise(const std::string& name, DType dtype, const ops::Kernel& kernel,
                              const std::shared_ptr<const void>& state,
                              const Reference& reference) {
  const KernelOptions options{.inputs = static_cast<int>(kernel.inputs),
                              .range = kernel.domains[0]};
  check_options(name, options);
  // Plans point into the kernel and the name, so neither may move with the definition.
  const auto kept = std::make_shared<const ops::Kernel>(kernel);
  add({.name = name,
       .forward_dtypes = {dtype},
       .requests = {Request::kNull, Request::kWrite, Request::kInplace, Request::kAdd},
       .parallel = true,
       .layout = uniform_layout(options),
       .prepare =
           [kept, state, label = std::make_shared<const std::string>(name)](
               const Case& request, const ops::Engine& engine) {
             const ops::Call call{Pass::kForward, request.inputs, request.outputs};
             return prepare_plan(
                 engine.plan(ops::elementwise_task(*kept, state, call, engine.isa()), {*label}),
                 engine);
           },
       .reference = reference.expectations()});
}

void Library::add_uniform(const std::string& name, DType dtype, const KernelOptions& options,
                          const Prepare& prepare) {
  add_kernel({.name = name,
              .forward_dtypes = {dtype},
              .layout = uniform_layout(options),
              .prepare = prepare},
             options);
}

void Library::add_kernel(Definition definition, const KernelOptions& options) {
  check_options(definition.name, options);
  definition.parallel = options.parallel || options.pool;
  definition.layout = [layout_of = definition.layout, options](const Case& request) {
    if (request.policy.rule != ops::Policy::Rule::kOurs)
      throw Skip("the kernel makes its own choice, so no policy applies");
    if (options.takes && !options.takes(request.shape))
      throw Skip("the kernel does not take this size");
    Layout layout = layout_of(request);
    for (const std::size_t k : options.constants) layout.inputs[k].is_constant = true;
    for (Operand& output : layout.outputs) output.tolerance = options.tolerance;
    return layout;
  };
  definition.prepare = [prepare = definition.prepare](const Case& request,
                                                      const ops::Engine& engine) {
    const int team = request.mode == ops::Mode::kNever ? 1 : engine.team();
    const DefaultTeam while_setting_up(team);
    return Prepared{[run = prepare(request, engine).run, team](std::int64_t count) {
      const DefaultTeam while_running(team);
      // A kernel that took no threads from us may still have a parallel loop of its own.
      const int threads = run(count);
      return threads > 1 ? threads : OPBENCH_THREADS_UNKNOWN;
    }};
  };
  definition.reference = options.reference.expectations();
  definition.devices = {options.device};
  definition.takes_strides = options.strided;
  definition.has_pool = options.pool;
  definition.has_own_loops = true;
  add(std::move(definition));
}

const std::vector<Definition>& Library::definitions() const {
  if (unfinished_.empty()) return definitions_;
  throw std::invalid_argument("kernel " + unfinished_[0] + ": its declaration must end in .run()");
}

}  // namespace opbench
