#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include <gmock/gmock.h>

#include "opbench/ops/host.h"
#include "opbench/ops/ops.h"

namespace opbench::ops {
namespace {

class Engines : public testing::Test {
 protected:
  ~Engines() override {
    for (const char* name : set_) unsetenv(name);
  }

  void set(const char* name, const char* value) { setenv(set_.emplace_back(name), value, 1); }

  Plan plan_ones(const Engine& engine) {
    const std::array<Output, 1> outputs{y};
    return plan(engine, find_operator("ones"), {Pass::kForward, {}, outputs});
  }

  Tensor y{DType::kFloat32, {64}};

 private:
  std::vector<const char*> set_;
};

TEST_F(Engines, MakingOneAndATinyCallStartNoThreadAndTimeNothing) {
  const std::size_t threads = entries_of("/proc/self/task").size();
  const Engine engine({.threads = 7});
  if (OPBENCH_TUNING) plan_ones(engine).run();
  EXPECT_LE(entries_of("/proc/self/task").size(), threads);
  EXPECT_TRUE(engine.tuner().profile().kernels.empty());
}

TEST_F(Engines, AForkedChildRunsOldAndNewPlansWithoutItsParentsTeam) {
  const Engine engine({Mode::kAlways, 2});
  Plan old = plan_ones(engine);
  old.run();
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    y.values<float>()[63] = 0;
    old.run();
    _exit(y.values<float>()[63] == 1 && plan_ones(engine).threads() == 1 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(plan_ones(engine).threads(), 2);
}

TEST_F(Engines, TheDefaultTeamFollowsTheAffinityMask) {
  if (std::getenv("OMP_NUM_THREADS") != nullptr || std::getenv("OMP_PROC_BIND") != nullptr)
    GTEST_SKIP() << "OMP_NUM_THREADS or OMP_PROC_BIND sets the team";
  cpu_set_t all{};
  cpu_set_t one{};
  sched_getaffinity(0, sizeof all, &all);
  CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
  sched_setaffinity(0, sizeof one, &one);
  EXPECT_EQ(Engine().team(), 1);
  sched_setaffinity(0, sizeof all, &all);
}

TEST_F(Engines, TheEnvironmentFillsWhatSettingsLeaveOpen) {
  set("OPBENCH_TUNING", "Off");
  EXPECT_EQ(plan_ones(Engine({.threads = 2})).threads(), 2);
  set("OPBENCH_MODES", "int8=always, Float32 = NeverOMP");
  EXPECT_EQ(plan_ones(Engine({.threads = 2})).threads(), 1);
  EXPECT_EQ(plan_ones(Engine({Mode::kAlways, 2})).threads(), 2);
  EXPECT_EQ(
      plan_ones(Engine({.threads = 2, .modes = {{DType::kFloat32, Mode::kAlways}}})).threads(), 2);
  set("OPBENCH_WEIGHT_SCALE", "2.5");
  EXPECT_EQ(completed({}).weight_scale, 2.5);
}

TEST_F(Engines, AMalformedVariableIsNamed) {
  for (const char* name :
       {"OPBENCH_TUNING", "OPBENCH_MODES", "OPBENCH_WEIGHT_SCALE", "OPBENCH_ISA"}) {
    set(name, "maybe");
    EXPECT_THAT([] { Engine(); }, testing::ThrowsMessage<Error>(testing::StartsWith(name)));
    unsetenv(name);
  }
}

}  // namespace
}  // namespace opbench::ops
