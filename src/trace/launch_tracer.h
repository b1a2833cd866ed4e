#pragma once

#include <map>
#include <mutex>

#include "device/observer.h"
#include "trace/timeline.h"

namespace belay {

// Replays one launch's events against the cost model. The result does not depend on how cores were scheduled.
class LaunchTracer : public LaunchObserver {
 public:
  // Keeps at most `most_spans`, each core's earliest.
  LaunchTracer(const Launch& launch, uint64_t most_spans);

  std::unique_ptr<CoreObserver> watch(Core& core) override;
  void on_finish() override;

  const LaunchTimeline& timeline() const { return timeline_; }

 private:
  class CoreTracer;

  // When each round of each channel is complete.
  class Rounds {
   public:
    void signal(const Sync& sync, Cycles time);
    Cycles wait(const Sync& sync);

   private:
    struct Round {
      Cycles time = 0;
      int waits = 0;
    };
    std::map<std::pair<uint32_t, uint32_t>, Round> open_;
  };

  const CostModel model_;
  const uint32_t cores_per_block_;
  const uint32_t cubes_per_block_;
  uint64_t traced_cores_;
  uint64_t spans_per_core_;
  std::mutex mutex_;
  Rounds cross_core_rounds_;
  LaunchTimeline timeline_;
};

}  // namespace belay
