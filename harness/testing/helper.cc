// An operator library in the tests links this shared library. FIXTURE_VERSION is 1 or 2.

extern "C" __attribute__((visibility("default"))) void helper_work() {
  for (int i = 0; i < (FIXTURE_VERSION == 1 ? 1000 : 30'000); ++i) asm volatile("");
}
