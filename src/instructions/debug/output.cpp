#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

#include "belay/instructions/simt/threads.h"
#include "belay/instructions/sync.h"
#include "belay/numerics/loops.h"
#include "device/issue.h"
#include "instructions/debug/format.h"

namespace belay {
namespace {

void write_out(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

// A launch's output. The first core's goes out at once, which shows how far a stuck kernel has come.
class Transcript {
 public:
  ~Transcript() {
    for (const auto& [core, text] : held_) write_out(text);
  }

  void add(const Core& core, std::string_view text) {
    if (core.id().index == 0) return write_out(text);
    const std::lock_guard lock(mutex_);
    held_[core.id().index] += text;
  }

 private:
  std::mutex mutex_;
  std::map<uint32_t, std::string> held_;
};

struct OpenLine {
  bool is_open;
};

void say(Core& core, std::string_view text) {
  const bool is_cube = core.id().kind == CoreKind::Cube;
  const uint32_t cores = core.launch().grid.blocks * (is_cube ? 1 : core.launch().kernel.vectors_per_block);
  bool& is_open = core.state<OpenLine>().is_open;
  if (text.empty()) return;
  // What SIMT threads print has no heading.
  const std::string heading =
      is_open || simt::exchange != nullptr
          ? ""
          : fmt::format("[{} Block {}/{}] ", is_cube ? "AIC" : "AIV", core.block_index(), cores);
  is_open = text.back() != '\n';
  core.shared_state<Transcript>().add(core, heading + std::string(text));
}

template <class T>
std::vector<std::string> texts_as(ElementType type, const void* values, uint32_t count) {
  std::vector<T> converted(count);
  convert_loop(element_type_of<T>, type)(count, converted.data(), values);
  std::vector<std::string> texts;
  for (const T value : converted) texts.push_back(std::to_string(value));
  return texts;
}

std::vector<std::string> texts_of(ElementType type, const void* values, uint32_t count) {
  if (is_complex(type)) return texts_of(real_type_of(type), values, 2 * count);
  if (is_float(type)) return texts_as<double>(type, values, count);
  if (is_signed_integer(type)) return texts_as<int64_t>(type, values, count);
  return texts_as<uint64_t>(type == ElementType::Bool ? ElementType::U8 : type, values, count);
}

// Takes elements from the front of `texts`. Those that the shape has and `texts` lacks show as dashes.
std::string nested(std::span<const std::string>& texts, std::span<const uint32_t> shape) {
  if (shape.empty()) return texts.empty() ? "-" : std::exchange(texts, texts.subspan(1))[0];
  std::string text = "[";
  for (uint32_t i = 0; i < shape[0]; ++i)
    text += (i == 0 ? "" : shape.size() == 1 ? ", " : ",\n") + nested(texts, shape.subspan(1));
  return text + "]";
}

// As the card's tools spell it: "float16", "int8".
std::string dumped_name(ElementType type) {
  if (type == ElementType::F16 || type == ElementType::F32) return fmt::format("float{}", bits_of(type));
  const std::string_view name = name_of(type);
  return std::string(name.substr(0, name.size() - (name.ends_with("_t") ? 2 : 0)));
}

void say_values(Core& core, uint32_t label, uint64_t address, const char* position, ElementType type,
                const void* values, uint32_t count, std::span<const uint32_t> shape) {
  const std::vector<std::string> texts = texts_of(type, values, count);
  const uint32_t flat[] = {uint32_t(texts.size())};
  std::span<const std::string> rest = texts;
  say(core,
      fmt::format("DumpTensor: desc={}, addr={:x}, data_type={}, position={}, dump_size={}\n{}\n", label,
                  address, dumped_name(type), position, count, nested(rest, shape.empty() ? flat : shape)));
}

}  // namespace

bool is_in_kernel() { return current_core() != nullptr; }

void print(const Call& call, const Message& message) { say(*call.core, to_text(message)); }

void fail_assertion(const char* file, int line, const char* condition, const Message& message) {
  const void* site = __builtin_return_address(0);
  // In a scope of its own, since abort_launch frees nothing but the fault.
  Fault fault = [&] {
    std::string reason = to_text(message);
    while (reason.ends_with('\n')) reason.pop_back();
    const std::string failure = fmt::format("`{}' failed.{}{}", condition, reason.empty() ? "" : " ", reason);
    const std::string text = fmt::format("[ASSERT] {}:{}: Assertion {}\n", file, line, failure);
    if (!is_in_kernel()) {
      std::fputs(text.c_str(), stderr);
      std::abort();
    }
    const Call call = call_at("assert", site);
    say(*call.core, text);
    return fault_in(call, Rule::Trap, Severity::Error, "{}", fmt::make_format_args(failure));
  }();
  abort_launch(*current_core(), std::move(fault));
}

void trap(const Call& call) { abort_launch(call, Rule::Trap, "stopped the kernel"); }

void dump(const Call& call, const Region& region, ElementType type, uint32_t label, uint32_t count,
          const uint32_t* shape, unsigned rank) {
  const bool is_global = region.space == Space::Global;
  // Each memory is dumped by the kind of core that has it.
  if (!is_global && (region.space == Space::UB) != (call.core->id().kind == CoreKind::Vector)) return;
  // Guess: the card drains its pipes before and after, since dumps there show finished results.
  full_barrier(call);
  Operand tensor = reads("tensor", region, Footprint::dense(bytes_of(type, count)), 1);
  if (announce({call, Pipe::MTE3, 0, &tensor, 1}))
    say_values(*call.core, label,
               is_global ? reinterpret_cast<uintptr_t>(region.data) : local_offset(region.data),
               name_of(region.space), type, tensor.data(), count, {shape, rank});
  full_barrier(call);
}

void dump_register(const Call& call, const void* values, ElementType type, uint32_t label, uint32_t count) {
  if (require_range(call, "dump_size", count, 0, 8 * kRepeatBytes / bits_of(type)))
    say_values(*call.core, label, 0, "REG", type, values, count, {});
}

void print_time_stamp(const Call& call, uint32_t label, uint64_t cycle) {
  say(*call.core, fmt::format("descId is {}, rsv is 0, timeStamp is {}, pcPtr is {}.\n", label, cycle,
                              reinterpret_cast<uintptr_t>(call.site)));
}

}  // namespace belay
