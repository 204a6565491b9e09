#include <chrono>
#include <memory>
#include <vector>

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

namespace {

[[gnu::noinline]] unsigned churn(int steps) {
  volatile unsigned value = 1;
  for (int i = 0; i < steps; ++i) value = value * 3 + 1;
  return value;
}

}  // namespace

// NOLINTBEGIN
TEST_CASE("Work, [mostly] timed", "[!benchmark]") {
  BENCHMARK("allocate") {
    std::vector<std::vector<int>> blocks(FIXTURE_VERSION, std::vector<int>(64));
    Catch::Benchmark::keep_memory(blocks.data());
    return blocks.size();
  };
  SECTION("later") {
    BENCHMARK_ADVANCED("churn")(Catch::Benchmark::Chronometer meter) {
      const auto ignored = std::chrono::steady_clock::now();
      Catch::Benchmark::keep_memory(&ignored);
      meter.measure([] { return churn(FIXTURE_VERSION == 1 ? 500 : 10'000); });
    };
  }
}

TEST_CASE("spins") {
  BENCHMARK("on the clock") {
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(50);
    while (std::chrono::steady_clock::now() < end) {
    }
    return end;
  };
}

TEST_CASE("fails afterwards") {
  BENCHMARK("first") { return churn(1); };
  REQUIRE(FIXTURE_VERSION == 1);
}

TEST_CASE("has no benchmark") { REQUIRE(churn(1) == 4); }

TEST_CASE("is run only by hand", "[.]") { FAIL(); }
// NOLINTEND
