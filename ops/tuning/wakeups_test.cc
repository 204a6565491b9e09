#include "opbench/ops/tuning/wakeups.h"

#include <gtest/gtest.h>

namespace opbench::ops {
namespace {

// This scripted team spins for a millisecond, and then takes 50 µs to wake.
class SleepyTeam : public testing::Test {
 protected:
  // Makes a call after a pause, and returns whether it forked.
  bool call(double pause_ns, double gain_ns) {
    now_ += pause_ns;
    const Wakeups::Choice choice = wakeups_.choose(now_, gain_ns);
    if (choice == Wakeups::Choice::kTimeWakeup)
      wakeups_.note_wakeup(now_, now_ - joined_at_ > 1e6 ? wakeup_ns_ : 0, team_);
    const bool forks = choice != Wakeups::Choice::kStaySerial;
    now_ += gain_ns * (forks ? 1 : 2);
    if (forks) wakeups_.note_join(joined_at_ = now_);
    return forks;
  }

  int forks_of(int calls, double pause_ns, double gain_ns) {
    int forks = 0;
    for (int i = 0; i < calls; ++i) forks += call(pause_ns, gain_ns) ? 1 : 0;
    return forks;
  }

  void settle() { forks_of(1000, 10e6, 5e3); }

  Wakeups wakeups_;
  double now_ = 1e9;
  double joined_at_ = 0;
  double wakeup_ns_ = 50e3;
  int team_ = 2;
};

TEST_F(SleepyTeam, AShortPauseChangesNothing) { EXPECT_EQ(forks_of(1000, 100e3, 1e3), 1000); }

TEST_F(SleepyTeam, OnlyACallThatPaysForItWakesTheTeam) {
  settle();
  EXPECT_LE(forks_of(1000, 10e6, 5e3), 10);
  EXPECT_EQ(forks_of(1000, 10e6, 60e3), 1000);
}

TEST_F(SleepyTeam, ALargeTeamMayTakeLongerToWakeThanASmallOneCan) {
  team_ = 64;
  wakeup_ns_ = 600e3;
  settle();
  EXPECT_LE(forks_of(1000, 10e6, 400e3), 40);
}

TEST_F(SleepyTeam, OneWakeupTeachesItForEveryLongerPause) {
  int forks = 0;
  for (int pauses = 1; pauses <= 20; ++pauses) forks += forks_of(1, pauses * 10e6, 5e3);
  EXPECT_LE(forks, 2);
}

TEST_F(SleepyTeam, ABurstStaysSerialOnlyUntilItHasLostOneWakeup) {
  settle();
  for (int burst = 0; burst < 20; ++burst) {
    call(10e6, 5e3);
    EXPECT_GE(forks_of(100, 0, 5e3), 90);
  }
}

TEST_F(SleepyTeam, CallsThatWouldKeepTheTeamAwakeWakeIt) {
  settle();
  EXPECT_GE(forks_of(1000, 100e3, 5e3), 980);
}

TEST_F(SleepyTeam, ACostThatABusyMachineInflatedIsForgotten) {
  wakeup_ns_ = 4e6;
  forks_of(8, 10e6, 100e3);
  wakeup_ns_ = 50e3;
  forks_of(1000, 10e6, 100e3);
  EXPECT_EQ(forks_of(100, 10e6, 100e3), 100);
}

}  // namespace
}  // namespace opbench::ops
