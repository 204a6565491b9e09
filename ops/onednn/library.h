#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "opbench/ops/dtype.h"
#include "opbench/ops/product.h"

// oneDNN is loaded when it is first wanted, and is not linked. An archived operator library must go
// on loading after the system's oneDNN has been replaced or removed.
namespace opbench::ops::onednn {

// A signature holds all that a primitive depends on. Tensors count as flat.
struct Signature {
  enum class Kind { kAdd, kCopy, kPower };

  Kind kind = Kind::kAdd;
  DType dtype = DType::kFloat32;
  std::int64_t elements = 0;
  int threads = 1;
  std::array<std::uint32_t, 2> scalars{};  // These are the exponent's and the multiplier's bits.

  // NOLINTNEXTLINE(modernize-use-nullptr): it means the 0 that the compiler compares with.
  auto operator<=>(const Signature&) const = default;
};

class Primitive {
 public:
  virtual ~Primitive() = default;

  // Returns a call on this memory, for one caller at a time. `out` may be `a`, but not `b` alone.
  virtual std::function<void()> bind(const void* a, const void* b, void* out) const = 0;
};

// Returns whether this build has the back end. If so, a oneDNN that does not load is an error.
bool is_built();

// Returns why there is no oneDNN to use, or an empty string.
const std::string& absence();

// Returns null if oneDNN has no such primitive for this processor.
std::shared_ptr<const Primitive> make_primitive(const Signature& signature);

// Returns a call that computes a product in float32. oneDNN must be present.
std::function<void(int threads)> bind_product(const Product& product);

}  // namespace opbench::ops::onednn
