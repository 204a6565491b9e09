// This is a benchmark program over a library that nobody here has changed. See zstd-versions.

#include <random>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

// These two are declared here, so that the project builds without zstd's headers.
extern "C" std::size_t ZSTD_compress(void* to, std::size_t room, const void* from, std::size_t size,
                                     int level);
extern "C" std::size_t ZSTD_decompress(void* to, std::size_t room, const void* from,
                                       std::size_t size);

namespace {

// The text is drawn from 2,000 made-up words, of which a few are far more common than the rest.
std::string text_of(std::size_t size) {
  std::minstd_rand random(1);
  std::vector<std::string> words(2000);
  for (std::string& word : words) {
    for (auto letters = 2 + random() % 8; letters > 0; --letters)
      word += static_cast<char>('a' + random() % 26);
  }
  std::string text;
  while (text.size() < size) text += words[random() % (1 + random() % words.size())] + ' ';
  return text.substr(0, size);
}

void zstd(benchmark::State& state, bool compresses) {
  std::string text = text_of(static_cast<std::size_t>(state.range(0)));
  std::string packed(2 * text.size(), '\0');
  const auto compress = [&] {
    return ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(),
                         static_cast<int>(state.range(1)));
  };
  const std::size_t size = compress();
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(
        compresses ? compress() : ZSTD_decompress(text.data(), text.size(), packed.data(), size));
  }
  state.counters["packed"] = static_cast<double>(size);
}

// NOLINTBEGIN(bugprone-throwing-static-initialization)
BENCHMARK_CAPTURE(zstd, compress, true)->ArgsProduct({{1024, 65536}, {1, 3, 9}});
BENCHMARK_CAPTURE(zstd, decompress, false)->ArgsProduct({{1024, 65536}, {1, 3, 9}});
// NOLINTEND(bugprone-throwing-static-initialization)

}  // namespace
