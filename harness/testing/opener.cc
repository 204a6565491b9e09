// This operator library has a kernel that opens a plug-in at its first call.

#include <dlfcn.h>

#include "opbench/library.h"

namespace {

float call_plugin(float x) {
  static const auto work =
      reinterpret_cast<void (*)()>(dlsym(dlopen("./libplugin.so", RTLD_NOW), "helper_work"));
  work();
  return x;
}

}  // namespace

OPBENCH_LIBRARY(lib) {
  lib.elementwise<float>("opens", [](float x) { return call_plugin(x); });
  lib.elementwise<float>("plain", [](float x) { return x; });
}
