#pragma once

#include "device/observer.h"

namespace belay {

// Shows every event to two observers, so that a core, which nearly always has one at most, needs no list.
class ObserverPair final : public CoreObserver {
 public:
  ObserverPair(std::unique_ptr<CoreObserver> first, std::unique_ptr<CoreObserver> second)
      : first_(std::move(first)), second_(std::move(second)) {}

  bool on_instruction(const Instruction& one) override { return ask(&CoreObserver::on_instruction, one); }
  bool on_scalar_access(const Call& call, const Region& region, uint32_t bytes, Access access) override {
    return ask(&CoreObserver::on_scalar_access, call, region, bytes, access);
  }
  void on_signal(const Sync& sync) override { tell(&CoreObserver::on_signal, sync); }
  void on_wait(const Sync& sync) override { tell(&CoreObserver::on_wait, sync); }
  void on_pipe_barrier(const Call& call, Pipe pipe) override {
    tell(&CoreObserver::on_pipe_barrier, call, pipe);
  }
  void on_full_barrier(const Call& call) override { tell(&CoreObserver::on_full_barrier, call); }
  void on_cache_flush(const Call& call) override { tell(&CoreObserver::on_cache_flush, call); }
  void on_polling() override { tell(&CoreObserver::on_polling); }
  void on_reserve(const Call& call, const Region& region, const char* kind) override {
    tell(&CoreObserver::on_reserve, call, region, kind);
  }
  void on_expose(const Call& call, const Region& region) override {
    tell(&CoreObserver::on_expose, call, region);
  }
  simt::ThreadObserver* watch_threads() override {
    simt::ThreadObserver* const found = first_->watch_threads();
    return found ? found : second_->watch_threads();
  }
  void on_return() override { tell(&CoreObserver::on_return); }

 private:
  void tell(auto event, const auto&... args) {
    (*first_.*event)(args...);
    (*second_.*event)(args...);
  }
  bool ask(auto event, const auto&... args) {
    const bool first_allows = (*first_.*event)(args...);
    return (*second_.*event)(args...) && first_allows;
  }

  std::unique_ptr<CoreObserver> first_, second_;
};

}  // namespace belay
