#include "results/history/shared_noise.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "results/history/jumps.h"
#include "results/judge/estimate.h"

namespace opbench::results {
namespace {

using Factors = SharedNoise::Factors;
using Numbers = std::vector<double>;

// With fewer cases, a move that most of them make may well be a change in code that they share.
constexpr std::size_t kLeastCases = 8;
constexpr std::size_t kCasesForAFactor = 16;
// This weighs the prior that a case follows the first factor in full, and the others not at all.
constexpr double kPriorWeight = 4;

// An outlier gets a small weight.
double weight_of(double deviations) { return 1 / (1 + deviations * deviations / 6); }

// Returns how strongly a case follows each of the factors [first, last). The fit uses differences
// between runs and gives outliers little weight, so that the case's own steps do not count.
Factors loadings_of(const std::vector<std::size_t>& runs, const Numbers& values,
                    const std::vector<Factors>& factors, std::size_t first, std::size_t last) {
  const Factors prior{first == 0 ? 1.0 : 0.0};
  Factors loadings = prior;
  Numbers errors(values.size());
  for (int round = 0; round < 2 && values.size() > 2; ++round) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      errors[i] = values[i];
      for (std::size_t k = first; k < last; ++k) errors[i] -= loadings[k] * factors[runs[i]][k];
    }
    const double spread = std::sqrt(2) * noise_of(errors);
    std::array<Factors, SharedNoise::kFactors> products{};
    Factors pull{};
    for (std::size_t i = 1; i < values.size(); ++i) {
      const double weight = weight_of((errors[i] - errors[i - 1]) / spread) / (spread * spread);
      Factors move{};
      for (std::size_t k = first; k < last; ++k)
        move[k] = factors[runs[i]][k] - factors[runs[i - 1]][k];
      for (std::size_t k = first; k < last; ++k) {
        pull[k] += weight * move[k] * (values[i] - values[i - 1]);
        for (std::size_t j = first; j < last; ++j) products[k][j] += weight * move[k] * move[j];
      }
    }
    // Gauss-Seidel sweeps solve the normal equations, since the factors are almost independent.
    for (int sweep = 0; sweep < 8; ++sweep) {
      for (std::size_t k = first; k < last; ++k) {
        double rest = pull[k] + kPriorWeight * prior[k];
        for (std::size_t j = first; j < last; ++j)
          rest -= j == k ? 0 : products[k][j] * loadings[j];
        loadings[k] = rest / (products[k][k] + kPriorWeight);
      }
    }
  }
  return loadings;
}

// Returns how far a run's cases moved. If a fifth of them stayed while the others leapt, the run as
// a whole stayed too, and the leaps are the others' own.
double common_move(const Numbers& moves) {
  constexpr double kLeap = 0.55;
  constexpr double kStaying = 0.35;
  Numbers small = moves;
  std::erase_if(small, [](double move) { return std::abs(move) > kLeap; });
  const bool some_stayed = 5 * small.size() >= moves.size() && std::abs(median(small)) < kStaying;
  return median(some_stayed ? small : moves);
}

// Adds a level for a jump of the median case, so that a shift shows from its first run.
void add_jump(const Numbers& values, const Sensitivity& sensitivity, std::vector<Level>& levels) {
  for (const double sign : {1.0, -1.0}) {
    Numbers turned = values;
    for (double& value : turned) value *= sign;
    const auto jump =
        find_jump(turned, levels, {sensitivity.least_change, kUnusual, 1}, levels.back().begin + 1);
    if (!jump) continue;
    levels.back() = {jump->before.begin, jump->before.end, sign * jump->before.value};
    levels.push_back({jump->after.begin, jump->after.end, sign * jump->after.value});
    return;
  }
}

Numbers median_case(const std::vector<Logs>& residues, std::size_t runs) {
  std::vector<Numbers> by_run(runs);
  for (const auto& [present, values] : residues) {
    for (std::size_t i = 0; i < values.size(); ++i) by_run[present[i]].push_back(values[i]);
  }
  // A run with only a few cases takes the median of the run before it.
  Numbers medians(runs);
  for (std::size_t run = 0; run < runs; ++run)
    medians[run] = by_run[run].size() >= kLeastCases ? common_move(by_run[run])
                   : run == 0                        ? 0
                                                     : medians[run - 1];
  return medians;
}

// Finds the strongest movement that cases still share, which is the first principal component of
// their differences. Returns how far each run moved that way.
Numbers shared_movement(std::vector<Logs> residues, std::size_t runs) {
  Eigen::MatrixXd moves =
      Eigen::MatrixXd::Zero(std::ssize(residues), static_cast<Eigen::Index>(runs));
  for (Eigen::Index c = 0; Logs & residue : residues) {
    const std::vector<std::size_t>& present = residue.runs;
    Numbers& values = residue.values;
    const double noise = noise_of(values);
    for (double& value : values) value /= noise;
    for (std::size_t i = 1; i < values.size(); ++i)
      moves(c, static_cast<Eigen::Index>(present[i])) =
          std::clamp(values[i] - values[i - 1], -4.0, 4.0);
    ++c;
  }
  // The eigenvalues come in rising order.
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      moves.lazyProduct(moves.transpose()).eval());
  const Eigen::VectorXd direction = solver.eigenvectors().rightCols(1);

  Numbers scores(runs);
  for (int round = 0; round < 4; ++round) {
    Numbers pull(runs);
    Numbers mass(runs, 1e-12);
    for (Eigen::Index c = 0; const auto& [present, values] : residues) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        const double weight =
            direction[c] *
            (round == 0 ? 1 : weight_of(values[i] - direction[c] * scores[present[i]]));
        pull[present[i]] += weight * values[i];
        mass[present[i]] += weight * direction[c];
      }
      ++c;
    }
    std::ranges::transform(pull, mass, scores.begin(), std::divides());
  }
  // The prior on the loadings takes a factor to be about as large as the noise of a shared machine.
  const double size =
      std::sqrt(std::inner_product(scores.begin(), scores.end(), scores.begin(), 1e-12) /
                static_cast<double>(runs));
  for (double& score : scores) score *= 0.1 / size;
  return scores;
}

}  // namespace

Logs logs_of(const Times& times) {
  Logs logs;
  for (std::size_t run = 0; run < times.size(); ++run) {
    if (!(times[run] > 0)) continue;
    logs.runs.push_back(run);
    logs.values.push_back(std::log(times[run]));
  }
  return logs;
}

SharedNoise::SharedNoise(std::span<const Times> noise_sample, std::size_t runs,
                         const Sensitivity& sensitivity)
    : sensitivity_(sensitivity), factors_(runs), shifts_{{0, runs, 0}}, shift_by_run_(runs) {
  std::vector<Logs> cases;
  std::vector<Numbers> levels;
  for (const Times& times : noise_sample) {
    Logs logs = logs_of(times);
    if (logs.values.size() < 2 * kLastingRuns) continue;
    levels.emplace_back(logs.values.size(), median(logs.values));
    cases.push_back(std::move(logs));
  }
  if (cases.size() < kLeastCases) return;
  count_ = std::min({kFactors, 1 + cases.size() / kCasesForAFactor, 1 + runs / 12});
  fit(cases, levels);
  // The cases' own steps blurred that fit. They can now be found, so the fit is repeated.
  for (std::size_t c = 0; c < cases.size(); ++c)
    levels[c] = spread_out(find_levels(remove_from(cases[c]), sensitivity));
  fit(cases, levels);
}

void SharedNoise::fit(const std::vector<Logs>& cases, const std::vector<Numbers>& levels) {
  std::vector<Logs> residues = cases;
  for (std::size_t c = 0; c < cases.size(); ++c)
    std::ranges::transform(cases[c].values, levels[c], residues[c].values.begin(), std::minus());
  for (std::size_t k = 0; k < count_; ++k) {
    set_factor(k, k == 0 ? median_case(residues, factors_.size())
                         : shared_movement(residues, factors_.size()));
    for (auto& [runs, values] : residues) {
      for (std::size_t i = 0; k == 0 && i < values.size(); ++i) values[i] -= shift_by_run_[runs[i]];
      const double loading = loadings_of(runs, values, factors_, k, k + 1)[k];
      for (std::size_t i = 0; i < values.size(); ++i) values[i] -= loading * factors_[runs[i]][k];
    }
  }
}

// Only a factor's noise is taken out of the cases. A step in a later factor is a step of some
// cases, and must stay theirs.
void SharedNoise::set_factor(std::size_t k, const Numbers& values) {
  std::vector<Level> levels =
      find_levels(values, k == 0 ? sensitivity_ : Sensitivity{sensitivity_.strength, 0});
  if (k == 0) add_jump(values, sensitivity_, levels);
  const Numbers lasting = spread_out(levels);
  for (std::size_t run = 0; run < values.size(); ++run)
    factors_[run][k] = values[run] - lasting[run];
  if (k > 0) return;
  shifts_ = levels;
  shift_by_run_ = lasting;
}

Numbers SharedNoise::remove_from(const Logs& logs, std::size_t factors) const {
  Numbers values = logs.values;
  factors = std::min(factors, count_);
  if (factors == 0) return values;
  for (std::size_t i = 0; i < values.size(); ++i) values[i] -= shift_by_run_[logs.runs[i]];
  const Factors loadings = loadings_of(logs.runs, values, factors_, 0, factors);
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (std::size_t k = 0; k < factors; ++k) values[i] -= loadings[k] * factors_[logs.runs[i]][k];
  }
  return values;
}

}  // namespace opbench::results
