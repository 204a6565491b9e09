// This file implements the C interface of abi.h on top of a Library.

#include <algorithm>
#include <exception>
#include <list>
#include <optional>
#include <stdexcept>

#include "opbench/gathered.h"
#include "opbench/library.h"
#include "opbench/ops/cuda/errors.h"
#include "opbench/ops/text.h"
#include "opbench/sized.h"

// These are the library's own CUDA runtime, if any, whichever compiler built its registration.
extern "C" {
__attribute__((weak, visibility("default"))) int cudaGetLastError();
__attribute__((weak, visibility("default"))) const char* cudaGetErrorString(int error);
}

namespace opbench {
namespace {

// Only the library's own CUDA runtime knows that a launch was refused.
void check_launches() {
  if (cudaGetLastError == nullptr || cudaGetErrorString == nullptr) return;
  if (const int error = cudaGetLastError(); error != 0)
    throw std::runtime_error(ops::cuda::describe_error(error, cudaGetErrorString(error)));
}

template <class Enum>
std::uint32_t set_of(const std::vector<Enum>& members) {
  std::uint32_t set = 0;
  for (const Enum member : members) set |= 1U << static_cast<unsigned>(member);
  return set;
}

// This holds one operator's entry in the description, and the lists that the entry points to.
class DescribedOperator {
 public:
  explicit DescribedOperator(const Definition& first)
      : attributes_(to_abi(first.attributes)), attribute_list_(pointers_to(attributes_)) {
    for (const std::string& alias : first.aliases) aliases_.push_back(alias.c_str());
    entry_.name = first.name.c_str();

    entry_.takes_any_input = first.takes_any_input ? 1 : 0;
    entry_.aliases = aliases_.data();
    entry_.alias_count = static_cast<std::uint32_t>(aliases_.size());

    entry_.attributes = attribute_list_.data();
    entry_.attribute_count = static_cast<std::uint32_t>(attribute_list_.size());

    for (const auto& [name, extents] : first.dimensions) {
      dimensions_.push_back({sizeof(opbench_dimension), static_cast<std::uint32_t>(extents.size()),
                             name.c_str(), extents.data()});
    }
    dimension_list_ = pointers_to(dimensions_);
    entry_.dimensions = dimension_list_.data();
    entry_.dimension_count = static_cast<std::uint32_t>(dimension_list_.size());
    entry_.takes_strides = 1;
  }

  void include(const Definition& definition) {
    entry_.forward_dtypes |= set_of(definition.forward_dtypes);
    entry_.backward_dtypes |= set_of(definition.backward_dtypes);
    entry_.requests |= set_of(definition.requests);
    entry_.devices |= set_of(definition.devices);
    entry_.storages |= set_of(definition.storages);
    for (const std::string& backend : definition.backends) {
      if (std::ranges::count(backends_, backend) == 0) backends_.push_back(backend.c_str());
    }
    entry_.backends = backends_.data();
    entry_.backend_count = static_cast<std::uint32_t>(backends_.size());
    entry_.parallel |= definition.parallel ? 1 : 0;
    entry_.has_pool |= definition.has_pool ? 1 : 0;
  }

  const opbench_operator& entry() const { return entry_; }

 private:
  std::vector<const char*> aliases_;
  std::vector<const char*> backends_;
  std::vector<opbench_attribute> attributes_;
  std::vector<const opbench_attribute*> attribute_list_;
  std::vector<opbench_dimension> dimensions_;
  std::vector<const opbench_dimension*> dimension_list_;
  opbench_operator entry_ = make_sized<opbench_operator>();
};

// This holds a layout in the C interface's form, and the lists that it points to.
class DescribedLayout {
 public:
  explicit DescribedLayout(const Layout& layout) {
    for (const Operand& input : layout.inputs) operands_.push_back(to_abi(input));
    for (const Operand& output : layout.outputs) operands_.push_back(to_abi(output));
    list_ = pointers_to(operands_);
    entry_.inputs = list_.data();
    entry_.input_count = static_cast<std::uint32_t>(layout.inputs.size());
    entry_.outputs = list_.data() + layout.inputs.size();
    entry_.output_count = static_cast<std::uint32_t>(layout.outputs.size());
    entry_.bytes_moved = layout.bytes_moved;
    entry_.flops = layout.flops;
  }

  const opbench_layout& entry() const { return entry_; }

 private:
  std::vector<opbench_operand> operands_;
  std::vector<const opbench_operand*> list_;
  opbench_layout entry_ = make_sized<opbench_layout>();
};

// This holds everything that the shared object remembers between calls.
struct Exported {
  void (*define)(Library&) = nullptr;
  BuildInfo build{};
  Library library;
  std::optional<ops::Engine> engine;  // It is made late, where its errors can be reported.
  std::string isa;
  std::list<DescribedOperator> operators;
  std::vector<const opbench_operator*> operator_list;
  opbench_description description{};
  std::optional<DescribedLayout> layout;
  std::string reason;
  std::string profile;
};

Exported& exported() {
  static Exported state;
  return state;
}

// Runs `work`, and turns what it throws into the outcome.
template <class Work>
void guarded(opbench_outcome* theirs, const Work& work) {
  opbench_outcome outcome{};
  const auto refuse = [&](opbench_status status, const char* reason) {
    outcome.status = status;
    outcome.reason = (exported().reason = reason).c_str();
  };
  try {
    work(outcome);
  } catch (const Skip& skip) {
    refuse(OPBENCH_SKIPPED, skip.what());
  } catch (const std::invalid_argument& error) {
    refuse(OPBENCH_INVALID, error.what());
  } catch (const std::exception& error) {
    refuse(OPBENCH_FAILED, error.what());
  } catch (...) {
    refuse(OPBENCH_FAILED, "an exception that is no std::exception");
  }
  write_sized(theirs, outcome);
}

void define_operators(Exported& state) {
  state.define(state.library);
  for (const Definition& definition : state.library.definitions()) {
    auto described = std::ranges::find_if(state.operators, [&](const DescribedOperator& other) {
      return definition.name == other.entry().name;
    });
    if (described == state.operators.end()) {
      described = state.operators.emplace(described, definition);
      state.operator_list.push_back(&described->entry());
    }
    described->include(definition);
  }
  state.isa = name_of(state.engine.emplace().isa());
  if (std::ranges::all_of(state.library.definitions(), &Definition::has_own_loops))
    state.isa.clear();
  state.description = {.size = sizeof(opbench_description),
                       .operator_count = static_cast<std::uint32_t>(state.operator_list.size()),
                       .operators = state.operator_list.data(),
                       .name = state.build.name,
                       .compiler = state.build.compiler,
                       .flags = state.build.flags,
                       .isa = state.isa.c_str()};
}

// Reads the back end and the storages. Throws Skip unless the definition has them.
void read_route(const opbench_case& request, const Definition& definition, Case& result) {
  const auto require = [](bool has, const std::string& value, const char* axis) {
    if (!has) throw Skip("the library has no " + value + " " + axis + " for this operator");
  };
  if (request.backend != nullptr) result.backend = request.backend;
  require(std::ranges::count(definition.backends, result.backend) > 0, result.backend, "back end");
  result.storages.clear();
  for (const std::string& word :
       ops::split(request.storage == nullptr ? "dense" : request.storage, "+")) {
    const auto storage = static_cast<Storage>(std::ranges::find(ops::kStorageNames, word) -
                                              ops::kStorageNames.begin());
    require(std::ranges::count(definition.storages, storage) > 0, word, "storage");
    result.storages.push_back(storage);
  }
}

ops::Room room_of(const opbench_operand* theirs) {
  const opbench_operand raw = read_sized(theirs);
  return {static_cast<Storage>(raw.storage),
          {raw.indices, static_cast<std::size_t>(raw.capacity)},
          raw.offsets,
          raw.stored};
}

const Definition& find_definition(const opbench_case& request) {
  for (const Definition& definition : exported().library.definitions()) {
    const auto& dtypes =
        request.pass == OPBENCH_FORWARD ? definition.forward_dtypes : definition.backward_dtypes;
    if (definition.name == request.op && (set_of(dtypes) >> request.dtype & 1) != 0 &&
        (set_of(definition.requests) >> request.request & 1) != 0 &&
        (set_of(definition.devices) >> request.device & 1) != 0) {
      return definition;
    }
  }
  throw Skip(std::string("the library has no such kernel for the ") +
             (request.device == OPBENCH_CPU ? "CPU" : "GPU"));
}

Case read_case(const opbench_case& request, const Definition& definition) {
  Case result;
  read_route(request, definition, result);
  result.pass = static_cast<Pass>(request.pass);
  result.dtype = static_cast<DType>(request.dtype);
  result.shape = shape_from_abi(request.shape, request.rank);
  result.sizes = {definition.dimensions, result.shape};
  result.request = static_cast<Request>(request.request);
  result.mode = static_cast<ops::Mode>(request.mode);
  result.threads = request.threads;
  result.device = static_cast<Device>(request.device);
  result.stream = static_cast<ops::cuda::Stream>(request.stream);
  if (request.policy != nullptr && *request.policy != '\0')
    result.policy = ops::parse_policy(request.policy);
  result.attributes = definition.attributes;
  for (const Attribute& given : from_abi(request.attributes, request.attribute_count)) {
    const auto slot = std::ranges::find(result.attributes, given.name, &Attribute::name);
    if (slot == result.attributes.end()) throw Skip("the operator has no attribute " + given.name);
    *slot = given;
  }
  const auto view_of = [](const opbench_operand* theirs) {
    const opbench_operand raw = read_sized(theirs);
    const Operand operand = from_abi(raw);
    return ops::Output({raw.data, operand.dtype, operand.shape}, operand.request);
  };
  for (std::uint32_t k = 0; k < request.input_count; ++k) {
    result.inputs.push_back(view_of(request.inputs[k]));
    const Operand input = from_abi(read_sized(request.inputs[k]));
    result.strides.push_back(input.is_strided() ? input.strides : row_major(input.shape));
    const ops::Room room = room_of(request.inputs[k]);
    const auto stored = static_cast<std::size_t>(room.stored == nullptr ? 0 : *room.stored);
    result.patterns.push_back({room.storage, room.indices.first(stored), room.offsets});
  }
  for (std::uint32_t k = 0; k < request.output_count; ++k) {
    result.outputs.push_back(view_of(request.outputs[k]));
    result.rooms.push_back(room_of(request.outputs[k]));
  }
  return result;
}

// Calls `work(definition, case)`.
template <class Work>
void with_case(const opbench_case* theirs, opbench_outcome* outcome, const Work& work) {
  guarded(outcome, [&](opbench_outcome& /*ours*/) {
    const opbench_case request = read_sized(theirs);
    const Definition& definition = find_definition(request);
    work(definition, read_case(request, definition));
  });
}

// Finding the default team reads the cgroup's files, so the first engine's answer is kept.
ops::Engine engine_for(ops::Mode mode, int threads, const ops::Policy& policy) {
  const ops::Engine& first = *exported().engine;
  return first.with(
      {.mode = mode, .threads = threads == 0 ? first.team() : threads, .policy = policy});
}

const opbench_description* describe(opbench_outcome* outcome) {
  guarded(outcome, [](opbench_outcome& /*ours*/) {
    if (exported().description.size == 0) define_operators(exported());
  });
  return &exported().description;
}

const opbench_layout* layout(const opbench_case* theirs, opbench_outcome* outcome) {
  const opbench_layout* result = nullptr;
  with_case(theirs, outcome, [&](const Definition& definition, const Case& request) {
    result = &exported().layout.emplace(definition.layout(request)).entry();
  });
  return result;
}

void* prepare(const opbench_case* theirs, opbench_outcome* outcome) {
  Prepared* result = nullptr;
  with_case(theirs, outcome, [&](const Definition& definition, const Case& request) {
    const ops::Engine engine = engine_for(request.mode, request.threads, request.policy);
    result = new Prepared(prepare_at_any_strides(definition, request, engine));
    if (request.device != Device::kCuda) return;
    result->run = [queue = std::move(result->run)](std::int64_t iterations) {
      const int threads = queue(iterations);
      check_launches();
      return threads;
    };
  });
  return result;
}

void run(void* handle, std::int64_t iterations, opbench_outcome* outcome) {
  guarded(outcome, [&](opbench_outcome& ours) {
    const auto& prepared = *static_cast<Prepared*>(handle);
    ours.threads_used = prepared.run(iterations);
    ours.route = prepared.route.c_str();
  });
}

void release(void* handle) { delete static_cast<Prepared*>(handle); }

void reference(const opbench_case* theirs, std::uint32_t output, const std::int64_t* indices,
               opbench_expected* const* expected, std::int64_t count, opbench_outcome* outcome) {
  with_case(theirs, outcome, [&](const Definition& definition, Case request) {
    if (!definition.reference) throw Skip("the operator has no reference");
    const Gathered inputs(request, engine_for(ops::Mode::kNever, 0, {}));
    const Definition::Reference expect = definition.reference(request);
    for (std::int64_t i = 0; i < count; ++i) {
      const auto [value, low, high, unit] = expect(output, indices[i]);
      write_sized(expected[i], {0, value, low, high, unit});
    }
  });
}

void estimate(void* handle, opbench_estimate* theirs, opbench_outcome* outcome) {
  guarded(outcome, [&](opbench_outcome& /*ours*/) {
    const auto& prepared = *static_cast<Prepared*>(handle);
    if (!prepared.estimate) throw Skip("the operator has no tuner");
    const auto [serial_ns, overhead_ns, crossover_ns] = prepared.estimate();
    write_sized(theirs, {0, serial_ns, overhead_ns, crossover_ns});
  });
}

const char* profile(opbench_outcome* outcome) {
  guarded(outcome, [](opbench_outcome& /*ours*/) {
    exported().profile = to_text(exported().engine->tuner().profile());
  });
  return exported().profile.c_str();
}

}  // namespace

const opbench_library* export_library(void (*define)(Library&), const BuildInfo& build) {
  static constexpr opbench_library kLibrary{sizeof(opbench_library),
                                            describe,
                                            layout,
                                            prepare,
                                            run,
                                            release,
                                            reference,
                                            estimate,
                                            profile};
  exported().define = define;
  exported().build = build;
  return &kLibrary;
}

}  // namespace opbench
