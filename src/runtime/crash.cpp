#include "runtime/crash.h"

#include <dlfcn.h>
#include <execinfo.h>

#include <bit>
#include <csignal>
#include <cstring>
#include <memory>
#include <span>
#include <utility>

#include "device/core.h"
#include "device/fault.h"

namespace belay {
namespace {

constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
// Reporting looks up source lines, which takes far more than SIGSTKSZ.
constexpr size_t kSignalStackBytes = 1 << 20;

struct sigaction earlier_actions[NSIG];
thread_local bool reporting = false;

// A kernel that overflows its stack leaves no room there for the handler.
class SignalStack {
 public:
  SignalStack() {
    const stack_t stack{.ss_sp = memory_.get(), .ss_flags = 0, .ss_size = kSignalStackBytes};
    sigaltstack(&stack, &earlier_);
  }
  ~SignalStack() {
    stack_t now;
    if (sigaltstack(nullptr, &now) == 0 && now.ss_sp == memory_.get()) sigaltstack(&earlier_, nullptr);
  }

 private:
  std::unique_ptr<std::byte[]> memory_ = std::make_unique_for_overwrite<std::byte[]>(kSignalStackBytes);
  stack_t earlier_{};
};

const void* module_of(const void* address) {
  Dl_info info;
  return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

// The innermost frame in the kernel's own program or library, as a return address.
const void* user_site(const Core& core) {
  const Kernel& kernel = core.launch().kernel;
  const KernelEntry entry = core.id().kind == CoreKind::Cube ? kernel.cube_entry : kernel.vector_entry;
  const void* users_module = module_of(reinterpret_cast<void*>(entry));
  void* frames[64];
  for (const void* frame : std::span(frames, backtrace(frames, std::size(frames)))) {
    // The interrupted frame's address is that of the instruction itself, so step into it.
    if (module_of(frame) == users_module) return static_cast<const std::byte*>(frame) + 1;
  }
  return nullptr;
}

std::string describe(const siginfo_t& info) {
  constexpr uintptr_t kNullReach = 1 << 20;
  if (info.si_signo == SIGFPE) return "its arithmetic trapped";
  if (info.si_signo == SIGILL || info.si_signo == SIGTRAP) {
    return "it reached a trap, or the end of a function that must return a value";
  }
  const bool null = reinterpret_cast<uintptr_t>(info.si_addr) < kNullReach;
  return fmt::format("it touched address {}, {}", info.si_addr,
                     null ? "through a null pointer" : "through a wild pointer or by overflowing its stack");
}

// Finishes an x86 division by zero as Arm does, which gives a quotient of 0 and does not trap.
bool step_over_division([[maybe_unused]] ucontext_t& context) {
#ifdef __x86_64__
  greg_t* registers = context.uc_mcontext.gregs;
  const auto* code = std::bit_cast<const uint8_t*>(registers[REG_RIP]);
  while (*code >= 0x64 && *code <= 0x67) ++code;  // Segment and size prefixes.
  const bool is_wide = (*code & 0xF8) == 0x48;
  if ((*code & 0xF0) == 0x40) ++code;
  const uint8_t opcode = *code++;
  if (opcode != 0xF6 && opcode != 0xF7) return false;
  const int mode = *code >> 6;
  int base = *code++ & 7;
  if (mode != 3 && base == 4) base = *code++ & 7;
  code += mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
  registers[REG_RIP] = std::bit_cast<greg_t>(code);

  const greg_t dividend = is_wide ? registers[REG_RAX] : static_cast<uint32_t>(registers[REG_RAX]);
  if (opcode == 0xF7) registers[REG_RDX] = dividend;
  registers[REG_RAX] = opcode == 0xF7 ? 0 : (dividend & 0xFF) << 8;
  return true;
#else
  return false;
#endif
}

void pass_on(int signal, siginfo_t* info, void* context) {
  const struct sigaction& earlier = earlier_actions[signal];
  if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(signal, info, context);
  } else if (earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN) {
    earlier.sa_handler(signal);
  } else {
    sigaction(signal, &earlier, nullptr);
    raise(signal);
  }
}

// Allocating here is as safe as it is in the kernel: the signal is the thread's own doing, not an
// interruption.
void on_signal(int signal, siginfo_t* info, void* context) {
  Core* core = current_core();
  const bool sent_by_a_process = info->si_code <= 0;
  if (core == nullptr || sent_by_a_process || std::exchange(reporting, true))
    return pass_on(signal, info, context);
  const void* site = user_site(*core);
  // Published kernels take remainders by zero that they never use, and run on the card.
  if (signal == SIGFPE && step_over_division(*static_cast<ucontext_t*>(context))) {
    report(*core,
           {Rule::Trap, Severity::Warning, site, "an integer was divided by zero; the result is undefined"});
    reporting = false;
    return;
  }
  abort_launch(*core, {Rule::Trap, Severity::Error, site,
                       fmt::format("the kernel crashed ({}): {}", strsignal(signal), describe(*info))});
}

class CrashCatcher : public LaunchObserver {
 public:
  CrashCatcher() {
    struct sigaction action{};
    action.sa_sigaction = on_signal;
    // The handler never returns from a kernel's crash, so nothing would unblock the signal.
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    for (const int signal : kSignals) sigaction(signal, &action, &earlier_actions[signal]);
  }

  std::unique_ptr<CoreObserver> watch(Core&) override {
    thread_local const SignalStack stack;
    reporting = false;
    return nullptr;
  }
};

}  // namespace

LaunchObserver& crash_catcher() {
  static auto* const catcher = new CrashCatcher;
  return *catcher;
}

}  // namespace belay
