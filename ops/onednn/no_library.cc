#include "opbench/ops/onednn/library.h"

namespace opbench::ops::onednn {

bool is_built() { return false; }

const std::string& absence() {
  static const std::string reason = "this build has no oneDNN";
  return reason;
}

std::shared_ptr<const Primitive> make_primitive(const Signature& /*signature*/) { return nullptr; }

std::function<void(int)> bind_product(const Product& /*product*/) { return {}; }

}  // namespace opbench::ops::onednn
