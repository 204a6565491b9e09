#include "results/judge/crossover.h"

#include <gmock/gmock.h>

#include "results/testing/examples.h"

namespace opbench::results {
namespace {

TEST(Crossover, FindsBothSwitchesAndWhatLiesBetweenCosts) {
  const Curve curve = curves_of(example_sweep("relu", 32768)).at(0);
  const auto [serial_wins, parallel_wins, is_doubtful, auto_switches, worst] =
      find_crossover(curve);
  EXPECT_EQ(curve.points.at(serial_wins.value()).elements, 4096);
  EXPECT_EQ(curve.points.at(parallel_wins.value()).elements, 16384);
  EXPECT_EQ(curve.points.at(auto_switches.value()).elements, 32768);
  EXPECT_NEAR(curve.points.at(worst.value()).loss(), 8212.0 / 6106 - 1, 1e-9);
  EXPECT_THAT(refinements(curve), testing::ElementsAre(9728, 11584, 13760, 19456, 23168, 27584));
}

TEST(Crossover, OneOddOrDoubtfulSizeDoesNotMoveIt) {
  Curve curve = curves_of(example_sweep("relu", 8192)).at(0);
  curve.points[14].always_ns = 1.3 * *curve.points[14].never_ns;
  curve.points[16].always_ns = 1e12;
  curve.points[16].doubt = "the machine was busy";
  EXPECT_EQ(curve.points.at(find_crossover(curve).parallel_wins.value()).elements, 16384);
}

TEST(Crossover, IsNotClaimedWithoutARealGainAtMostSizes) {
  EXPECT_FALSE(find_range(std::vector{0.3, 0.8, 1.04, 1.06, 1.02, 1.05}).parallel_wins);
  EXPECT_FALSE(find_range(std::vector{0.3, 0.8, 1.6, 1.0, 1.02, 0.99}).parallel_wins);
  const auto [serial_wins, parallel_wins] = find_range(std::vector{0.3, 0.8, 0.95, 1.05, 1.3, 1.8});
  EXPECT_EQ(serial_wins, 1);
  EXPECT_EQ(parallel_wins, 4);
}

TEST(Crossover, ShapesOfSeveralAxesAreNotRefined) {
  Curve curve = curves_of(example_sweep("relu", 8192)).at(0);
  curve.points[7].shape = "2x4096";
  EXPECT_THAT(refinements(curve), testing::IsEmpty());
}

TEST(Crossover, IsNotStatedBesideSizesThatWereNotTrusted) {
  Curve curve = curves_of(example_sweep("relu", 8192)).at(0);
  const std::size_t wins = find_crossover(curve).certain().value();
  curve.points[0].doubt = "the machine was busy";
  EXPECT_EQ(find_crossover(curve).certain(), wins);
  for (std::size_t i = wins; i < curve.points.size(); ++i) {
    curve.points[i].doubt = "the machine was busy";
    EXPECT_TRUE(find_crossover(curve).is_doubtful);
    EXPECT_FALSE(find_crossover(curve).certain());
  }
}

}  // namespace
}  // namespace opbench::results
