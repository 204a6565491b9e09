#include "opbench/ops/onednn/library.h"

#include <dlfcn.h>
#include <dnnl.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <stdexcept>
#include <vector>

#include "opbench/ops/cpu/float_mode.h"

static_assert(DNNL_CPU_THREADING_RUNTIME == DNNL_RUNTIME_OMP,
              "only a oneDNN that uses OpenMP can follow the modes");

// Looks up a function of the loaded library, with the type that its header gives it.
#define OPBENCH_DNNL(name) symbol<decltype(name)>(#name)

namespace opbench::ops::onednn {
namespace {

struct Loaded {
  void* handle = dlopen(OPBENCH_ONEDNN_FILE, RTLD_NOW | RTLD_LOCAL);
  std::string problem =
      handle == nullptr ? std::string("oneDNN cannot be loaded: ") + dlerror() : "";
};

const Loaded& loaded() {
  static const Loaded library;
  return library;
}

template <class Function>
Function* symbol(const char* name) {
  void* address = dlsym(loaded().handle, name);
  if (address == nullptr) throw std::runtime_error(std::string("oneDNN lacks ") + name);
  return reinterpret_cast<Function*>(address);
}

void check(dnnl_status_t status) {
  if (status != dnnl_success)
    throw std::runtime_error("oneDNN failed with status " + std::to_string(status));
}

// Calls `create(&object, arguments...)`, and owns the object.
template <class Object, class Create, class... Arguments>
std::shared_ptr<Object> make(dnnl_status_t (*destroy)(Object*), Create create,
                             Arguments... arguments) {
  Object* object = nullptr;
  check(create(&object, arguments...));
  return {object, destroy};
}

// oneDNN takes as many threads as its own OpenMP runtime offers by default.
class Threads {
 public:
  explicit Threads(int count) : count_(count) {}

  void resize(int count) { count_ = count; }

  template <class Work>
  dnnl_status_t during(const Work& work) const {
    const int before = get_();
    set_(count_);
    const dnnl_status_t status = work();
    set_(before);
    return status;
  }

  // Does the same, with every thread in the caller's floating-point mode. Asking the threads costs
  // a fork, so a team that was found to agree is not asked again.
  template <class Work>
  dnnl_status_t compute(const Work& work) const {
    thread_local std::pair<FloatMode, int> agreed;
    thread_local FloatMode own;
    const FloatMode mode = float_mode();
    if (count_ == 1 || agreed == std::pair(mode, count_)) return during(work);
    std::atomic<bool> differs = false;
    on_each([&] {
      own = exchange_float_mode(mode);
      if (own != mode) differs = true;
    });
    const dnnl_status_t status = during(work);
    on_each([] { exchange_float_mode(own); });
    agreed = {mode, differs ? 0 : count_};
    return status;
  }

 private:
  template <class Work>
  void on_each(Work work) const {
    fork_([](void* data) { (*static_cast<Work*>(data))(); }, &work, static_cast<unsigned>(count_),
          0);
  }

  using Fork = void(void (*)(void*), void*, unsigned, unsigned);

  int count_;
  Fork* fork_ = symbol<Fork>("GOMP_parallel");
  int (*get_)() = symbol<int()>("omp_get_max_threads");
  void (*set_)(int) = symbol<void(int)>("omp_set_num_threads");
};

// The two major versions describe memory and operations differently.
#if DNNL_VERSION_MAJOR >= 3
using Layout = std::shared_ptr<dnnl_memory_desc>;

Layout flat(const dnnl_dims_t extents, dnnl_data_type_t type) {
  return make(OPBENCH_DNNL(dnnl_memory_desc_destroy),
              OPBENCH_DNNL(dnnl_memory_desc_create_with_tag), 1, extents, type, dnnl_a);
}

dnnl_status_t describe_add(dnnl_primitive_desc_t* made, dnnl_engine_t engine,
                           const Layout& layout) {
  return OPBENCH_DNNL(dnnl_binary_primitive_desc_create)(
      made, engine, dnnl_binary_add, layout.get(), layout.get(), layout.get(), nullptr);
}

dnnl_status_t describe_power(dnnl_primitive_desc_t* made, dnnl_engine_t engine,
                             const Layout& layout, float exponent, float multiplier) {
  return OPBENCH_DNNL(dnnl_eltwise_forward_primitive_desc_create)(
      made, engine, dnnl_forward_inference, dnnl_eltwise_pow, layout.get(), layout.get(),
      multiplier, exponent, nullptr);
}
#else
using Layout = std::shared_ptr<dnnl_memory_desc_t>;

Layout flat(const dnnl_dims_t extents, dnnl_data_type_t type) {
  auto layout = std::make_shared<dnnl_memory_desc_t>();
  check(OPBENCH_DNNL(dnnl_memory_desc_init_by_tag)(layout.get(), 1, extents, type, dnnl_a));
  return layout;
}

dnnl_status_t describe_add(dnnl_primitive_desc_t* made, dnnl_engine_t engine,
                           const Layout& layout) {
  dnnl_binary_desc_t add;
  check(OPBENCH_DNNL(dnnl_binary_desc_init)(&add, dnnl_binary_add, layout.get(), layout.get(),
                                            layout.get()));
  return OPBENCH_DNNL(dnnl_primitive_desc_create)(made, &add, nullptr, engine, nullptr);
}

dnnl_status_t describe_power(dnnl_primitive_desc_t* made, dnnl_engine_t engine,
                             const Layout& layout, float exponent, float multiplier) {
  dnnl_eltwise_desc_t power;
  check(OPBENCH_DNNL(dnnl_eltwise_forward_desc_init)(
      &power, dnnl_forward_inference, dnnl_eltwise_pow, layout.get(), multiplier, exponent));
  return OPBENCH_DNNL(dnnl_primitive_desc_create)(made, &power, nullptr, engine, nullptr);
}
#endif

class RealPrimitive : public Primitive {
 public:
  explicit RealPrimitive(const Signature& signature)
      : threads_(signature.threads),
        engine_(make(OPBENCH_DNNL(dnnl_engine_destroy), OPBENCH_DNNL(dnnl_engine_create), dnnl_cpu,
                     std::size_t{0})) {
    const dnnl_dims_t extents{signature.elements};
    layout_ = flat(extents, signature.dtype == DType::kFloat32 ? dnnl_f32 : dnnl_bf16);
    dnnl_primitive_desc_t made = nullptr;
    const dnnl_status_t status = threads_.during([&] { return describe(&made, signature); });
    if (status == dnnl_unimplemented) return;
    check(status);
    const std::shared_ptr<dnnl_primitive_desc> description(
        made, OPBENCH_DNNL(dnnl_primitive_desc_destroy));
    dnnl_primitive_t primitive = nullptr;
    check(threads_.during([&] { return OPBENCH_DNNL(dnnl_primitive_create)(&primitive, made); }));
    primitive_ = {primitive, OPBENCH_DNNL(dnnl_primitive_destroy)};
  }

  bool exists() const { return primitive_ != nullptr; }

  // On the CPU, execution is over when it returns.
  std::function<void()> bind(const void* a, const void* b, void* out) const override {
    const auto stream = make(OPBENCH_DNNL(dnnl_stream_destroy), OPBENCH_DNNL(dnnl_stream_create),
                             engine_.get(), unsigned{dnnl_stream_default_flags});
    std::vector<std::shared_ptr<void>> kept{engine_, primitive_, stream};
    std::vector<dnnl_exec_arg_t> arguments;
    for (const auto& [role, data] : {std::pair<int, const void*>(DNNL_ARG_SRC_0, a),
                                     {DNNL_ARG_SRC_1, b},
                                     {DNNL_ARG_DST, out}}) {
      if (data == nullptr) continue;
      const auto memory = make(OPBENCH_DNNL(dnnl_memory_destroy), OPBENCH_DNNL(dnnl_memory_create),
                               layout_.get(), engine_.get(), const_cast<void*>(data));
      kept.push_back(memory);
      arguments.push_back({role, memory.get()});
    }
    return [kept, arguments, threads = threads_, primitive = primitive_.get(), on = stream.get(),
            execute = OPBENCH_DNNL(dnnl_primitive_execute)] {
      check(threads.compute([&] {
        return execute(primitive, on, static_cast<int>(arguments.size()), arguments.data());
      }));
    };
  }

 private:
  dnnl_status_t describe(dnnl_primitive_desc_t* made, const Signature& signature) const {
    if (signature.kind == Signature::Kind::kAdd) return describe_add(made, engine_.get(), layout_);
    if (signature.kind == Signature::Kind::kPower) {
      return describe_power(made, engine_.get(), layout_,
                            std::bit_cast<float>(signature.scalars[0]),
                            std::bit_cast<float>(signature.scalars[1]));
    }
    return OPBENCH_DNNL(dnnl_reorder_primitive_desc_create)(made, layout_.get(), engine_.get(),
                                                            layout_.get(), engine_.get(), nullptr);
  }

  Threads threads_;
  std::shared_ptr<dnnl_engine> engine_;
  Layout layout_;
  std::shared_ptr<dnnl_primitive> primitive_;
};

}  // namespace

bool is_built() { return true; }

const std::string& absence() { return loaded().problem; }

std::shared_ptr<const Primitive> make_primitive(const Signature& signature) {
  auto primitive = std::make_shared<RealPrimitive>(signature);
  return primitive->exists() ? primitive : nullptr;
}

std::function<void(int)> bind_product(const Product& product) {
  return [p = product, team = Threads(1), sgemm = OPBENCH_DNNL(dnnl_sgemm)](int threads) mutable {
    auto* c = static_cast<float*>(p.c);
    if (p.k == 0) {
      std::fill_n(c, p.adds ? 0 : p.m * p.n, 0.0F);
      return;
    }
    team.resize(threads);
    check(team.compute([&] {
      return sgemm(p.transposes_a ? 'T' : 'N', p.transposes_b ? 'T' : 'N', p.m, p.n, p.k, 1,
                   static_cast<const float*>(p.a), p.a_step(), static_cast<const float*>(p.b),
                   p.b_step(), p.adds ? 1 : 0, c, p.n);
    }));
  };
}

}  // namespace opbench::ops::onednn
