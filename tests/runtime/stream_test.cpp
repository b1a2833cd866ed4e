#include <pthread.h>
#include <sys/wait.h>

#include <atomic>
#include <future>
#include <random>
#include <thread>

#include "device/core.h"
#include "fixture.h"
#include "runtime/watchdog.h"

namespace belay::testing {
namespace {

void increment(void* counter) { ++*static_cast<std::atomic<int>*>(counter); }

TEST_F(Acl, AKernelThatRunsForLongIsNamedOnce) {
  const std::function<void()> slow = [] {
    for (int round = 0; round < 4; ++round) WatchedLaunch::make_round();
  };
  ::testing::internal::CaptureStderr();
  ASSERT_OK(launch(stream, 1, slow));
  ASSERT_OK(aclrtSynchronizeStream(stream));
  const std::string printed = ::testing::internal::GetCapturedStderr();
  EXPECT_TRUE(printed.starts_with("belay: note: kernel probe has been running")) << printed;
  EXPECT_EQ(printed.find('\n') + 1, printed.size());
}

TEST_F(Acl, WorkRunsInTheBackgroundWithoutBeingWaitedFor) {
  std::promise<void> released, finished;
  const std::function<void()> body = [&] {
    released.get_future().wait();
    finished.set_value();
  };
  ASSERT_OK(launch(stream, 1, body));
  aclrtStreamStatus status;
  ASSERT_OK(aclrtStreamQuery(stream, &status));
  EXPECT_EQ(status, ACL_STREAM_STATUS_NOT_READY);
  EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stream, 1), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
  released.set_value();
  finished.get_future().wait();
  ASSERT_OK(aclrtSynchronizeStream(stream));
}

TEST_F(Acl, EventsOrderARandomChainAcrossStreams) {
  struct Link {
    int* counter;
    int seen;
  };
  aclrtStream streams[3] = {stream};
  ASSERT_OK(aclrtCreateStream(&streams[1]));
  aclrtEvent event;
  ASSERT_OK(aclrtCreateEvent(&event));
  std::mt19937 random(7);
  int counter = 0;
  std::vector<Link> links(2000, {&counter, -1});
  for (Link& link : links) {
    aclrtStream chosen = streams[random() % 3];
    ASSERT_OK(aclrtStreamWaitEvent(chosen, event));
    const aclrtHostFunc step = [](void* p) {
      static_cast<Link*>(p)->seen = (*static_cast<Link*>(p)->counter)++;
    };
    ASSERT_OK(aclrtLaunchHostFunc(chosen, step, &link));
    ASSERT_OK(aclrtRecordEvent(event, chosen));
    if (random() % 50 == 0) ASSERT_OK(aclrtSynchronizeStream(streams[random() % 3]));
  }
  ASSERT_OK(aclrtSynchronizeEvent(event));
  for (size_t i = 0; i < links.size(); ++i) ASSERT_EQ(links[i].seen, i);
  ASSERT_OK(aclrtDestroyEvent(event));
  ASSERT_OK(aclrtDestroyStream(streams[1]));
}

TEST_F(Acl, ANotifyMayBeAwaitedBeforeItIsRecorded) {
  aclrtNotify notify;
  ASSERT_OK(aclrtCreateNotify(&notify, 0));
  std::atomic<int> runs = 0;
  ASSERT_OK(aclrtWaitAndResetNotify(notify, stream, 0));
  ASSERT_OK(aclrtLaunchHostFunc(stream, increment, &runs));
  EXPECT_NE(aclrtSynchronizeStreamWithTimeout(stream, 2), ACL_SUCCESS);
  EXPECT_EQ(runs, 0);
  ASSERT_OK(aclrtRecordNotify(notify, nullptr));
  ASSERT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(runs, 1);

  ASSERT_OK(aclrtWaitAndResetNotify(notify, stream, 0));
  ASSERT_OK(aclrtLaunchHostFunc(stream, increment, &runs));
  ASSERT_OK(aclrtStreamAbort(stream));
  ASSERT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(runs, 1);
}

TEST_F(Acl, CallbacksRunOnTheSubscribedThread) {
  std::atomic<int> runs = 0;
  EXPECT_TRUE(fails(aclrtLaunchCallback(increment, &runs, ACL_CALLBACK_BLOCK, stream),
                    ACL_ERROR_RT_STREAM_NO_CB_REG, "aclrtSubscribeReport"));
  ASSERT_OK(aclrtSubscribeReport(pthread_self(), stream));
  ASSERT_OK(aclrtLaunchCallback(increment, &runs, ACL_CALLBACK_BLOCK, stream));
  EXPECT_NE(aclrtSynchronizeStreamWithTimeout(stream, 2), ACL_SUCCESS);
  ASSERT_OK(aclrtProcessReport(-1));
  EXPECT_EQ(runs, 1);
  EXPECT_EQ(aclrtProcessReport(1), ACL_ERROR_RT_REPORT_TIMEOUT);
}

TEST_F(Acl, HostFunctionsHaveASubscriberOfTheirOwn) {
  std::atomic<int> runs = 0;
  ASSERT_OK(aclrtSubscribeReport(pthread_self(), stream));
  ASSERT_OK(aclrtSubscribeHostFunc(pthread_self(), stream));
  ASSERT_OK(aclrtLaunchHostFunc(stream, increment, &runs));
  EXPECT_EQ(aclrtProcessReport(1), ACL_ERROR_RT_REPORT_TIMEOUT);
  EXPECT_EQ(runs, 0);
  ASSERT_OK(aclrtProcessHostFunc(-1));
  EXPECT_EQ(runs, 1);
}

TEST_F(Acl, CapturedWorkRunsOnlyWhenReplayed) {
  std::atomic<int> runs = 0;
  const std::function<void()> body = [&] { ++runs; };
  aclmdlRI model;
  ASSERT_OK(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  ASSERT_OK(launch(stream, 3, body));
  ASSERT_OK(aclmdlRICaptureEnd(stream, &model));
  for (int replay = 0; replay < 2; ++replay) ASSERT_OK(aclmdlRIExecuteAsync(model, stream));
  ASSERT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(runs, 6);
  ASSERT_OK(aclmdlRIDestroy(model));
}

TEST_F(Acl, BadHandlesAndDevicesNameTheCause) {
  aclrtStream gone;
  ASSERT_OK(aclrtCreateStream(&gone));
  ASSERT_OK(aclrtDestroyStream(gone));
  EXPECT_TRUE(fails(aclrtSynchronizeStream(gone), ACL_ERROR_RT_INVALID_HANDLE, "destroyed"));
  EXPECT_TRUE(fails(aclrtRecordEvent(stream, stream), ACL_ERROR_RT_INVALID_HANDLE, "event"));
  EXPECT_TRUE(fails(aclrtSetDevice(99), ACL_ERROR_RT_INVALID_DEVICEID, "no device 99"));
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), ACL_ERROR_RT_INVALID_DEVICEID);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), ACL_SUCCESS);
  std::jthread(
      [&] { EXPECT_TRUE(fails(aclrtCreateStream(&gone), ACL_ERROR_RT_CONTEXT_NULL, "aclrtSetDevice")); });
}

TEST_F(Acl, ALaunchWithoutBlocksFailsTheNextSynchronisationOnly) {
  const std::function<void()> body = [] {};
  ASSERT_OK(launch(stream, 0, body));
  EXPECT_TRUE(fails(aclrtSynchronizeStream(stream), ACL_ERROR_INVALID_PARAM, "probe cannot be launched"));
  ASSERT_OK(launch(stream, 1, body));
  ASSERT_OK(aclrtSynchronizeStream(stream));
}

// Each runs in a process of its own, which a kernel's error marks as failed.
class AclDeathTest : public Acl {
 protected:
  AclDeathTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

int recurse(int depth) {
  volatile int frame[256] = {depth};
  return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

TEST_F(AclDeathTest, ACrashNamesKernelAndCoreAndTheStreamGoesOn) {
  const std::function<void()> crashes[] = {[] {
                                             if (current_core()->id().block == 3)
                                               *static_cast<volatile int*>(nullptr) = 1;
                                           },
                                           [] {
                                             if (current_core()->id().block == 3) recurse(0);
                                           }};
  for (const auto& crash : crashes) {
    const auto survives = [&] {
      const std::function<void()> nothing = [] {};
      launch(stream, 8, crash);
      const bool failed = aclrtSynchronizeStream(stream) == ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
      launch(stream, 8, nothing);
      return failed && aclrtSynchronizeStream(stream) == ACL_SUCCESS;
    };
    EXPECT_EXIT(_exit(survives() ? 0 : 1), ::testing::ExitedWithCode(0), "crashed.*probe, core 3");
  }
}

TEST_F(AclDeathTest, ACrashOnTheHostReachesTheEarlierHandler) {
  const auto crash = [&] {
    signal(SIGSEGV, [](int) { _exit(7); });
    const std::function<void()> nothing = [] {};
    launch(stream, 1, nothing);
    aclrtSynchronizeStream(stream);
    *static_cast<volatile int*>(nullptr) = 1;
  };
  EXPECT_EXIT(crash(), ::testing::ExitedWithCode(7), "");
}

TEST_F(AclDeathTest, ExitFinishesQueuedWorkAndGivesUpOnEndlessWaits) {
  const auto leave = [&] {
    aclrtNotify never;
    aclrtCreateNotify(&never, 0);
    aclrtLaunchHostFunc(stream, [](void*) { fputs("ran", stderr); }, nullptr);
    aclrtWaitAndResetNotify(never, stream, 0);
    exit(0);
  };
  EXPECT_EXIT(leave(), ::testing::ExitedWithCode(0), "ran");
}

TEST_F(Acl, UseAfterForkIsRefused) {
  const pid_t child = fork();
  if (child == 0)
    _exit(fails(aclrtSynchronizeStream(stream), ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "after fork") ? 0 : 1);
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace belay::testing
