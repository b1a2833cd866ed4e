#include "trace/trace.h"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "support/error.h"
#include "support/source_location.h"

namespace belay {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;

// A core's tracks: its kernels, its pipes in the order in which data flows, and then the same pipes' waits.
// Viewers choose colours themselves, so waits among the work would hide it.
constexpr std::pair<Pipe, const char*> kPipeTracks[] = {
    {Pipe::S, "scalar"},          {Pipe::MTE2, "copy in"}, {Pipe::MTE1, "L1 to L0"}, {Pipe::M, "matrix"},
    {Pipe::FIX, "copy from L0C"}, {Pipe::V, "vector"},     {Pipe::MTE3, "copy out"}};
constexpr int kTracksPerCore = 1 + 2 * std::size(kPipeTracks);

// The track's place within its core, and its name.
std::pair<int, std::string> track_of(const Span& span) {
  const auto* entry = std::ranges::find(kPipeTracks, span.pipe, &std::pair<Pipe, const char*>::first);
  return {1 + (entry - kPipeTracks) + (span.is_wait ? std::ssize(kPipeTracks) : 0),
          fmt::format("{} ({})", name_of(span.pipe), span.is_wait ? "waits" : entry->second)};
}

// Perfetto sorts cores by name, and puts an id of its own after it.
std::string title_of(std::string_view core) {
  const size_t number = core.rfind(' ') + 1;
  return fmt::format("[{}{:0>2}]", core.substr(0, number), core.substr(number));
}

// Viewers count in whole nanoseconds. Rounding both ends alike keeps neighbouring spans from overlapping.
uint64_t nanoseconds(Cycles cycles) {
  return static_cast<uint64_t>(double(cycles) * 1000 / CostModel::kCyclesPerMicrosecond);
}
double microseconds(Cycles cycles) { return double(nanoseconds(cycles)) / 1000; }

Json slice(const std::string& name, uint32_t process, int thread, Cycles start, Cycles end) {
  return {{"name", name},
          {"ph", "X"},
          {"pid", process},
          {"tid", thread},
          {"ts", microseconds(start)},
          {"dur", double(nanoseconds(end) - nanoseconds(start)) / 1000}};
}

Json metadata(const char* name, uint32_t process, int thread, const Json& args) {
  return {{"name", name}, {"ph", "M"}, {"pid", process}, {"tid", thread}, {"args", args}};
}

Pipe busiest_pipe(const Usage& usage) {
  return Pipe(std::ranges::max_element(usage.busy) - usage.busy.begin());
}

std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace

void Trace::add(const LaunchTimeline& launch) {
  const size_t first = spans_.size();
  for (size_t index = 0; index < launch.cores.size(); ++index) {
    const CoreTimeline& core = launch.cores[index];
    if (core.spans.empty()) continue;
    const std::string& name = launch.cores[index % launch.places].name;
    const uint32_t number = cores_.try_emplace(name, cores_.size() + 1).first->second;
    runs_.push_back({launch.kernel, number, end_ + core.start, core.duration});
    for (Span span : core.spans) {
      span.start += end_ + core.start;
      spans_.push_back({span, number, 0});
    }
  }
  label_spans(first);
  end_ += launch.duration;
  omitted_spans_ += launch.omitted_spans;

  KernelTotals& totals = kernels_[launch.kernel];
  ++totals.launches;
  totals.usage += launch.usage;
  totals.duration += launch.duration;
  totals.balance = std::min(totals.balance, launch.balance);
}

// At once, since the kernel's library may be gone by the end.
void Trace::label_spans(size_t first) {
  const size_t known = labels_.size();
  std::vector<const void*> sites;
  for (auto& [span, core, label] : std::span(spans_).subspan(first)) {
    const auto [entry, is_new] = label_numbers_.try_emplace({span.site, span.api}, labels_.size());
    label = entry->second;
    if (!is_new) continue;
    labels_.push_back({span.api, ""});
    sites.push_back(span.site);
  }
  const std::vector<SourceLocation> places = locate(sites);
  for (size_t i = 0; i < places.size(); ++i) {
    labels_[known + i].place =
        fmt::format("{}:{}", std::filesystem::path(places[i].file).filename().string(), places[i].line);
  }
}

std::string Trace::totals_as_json() const {
  Json about{{"version", kVersion},
             {"times", "estimated by a cost model, not measured"},
             {"omitted_spans", omitted_spans_},
             {"kernels", Json::object()}};
  for (const auto& [kernel, totals] : kernels_) {
    Json peaks, busy;
    for (int space = 0; space < kLocalSpaceCount; ++space)
      peaks[name_of(Space(space))] = totals.usage.peak_local_bytes[space];
    for (int pipe = 0; pipe < kPipeCount; ++pipe)
      busy[name_of(Pipe(pipe))] = microseconds(totals.usage.busy[pipe]);
    about["kernels"][kernel] = {{"launches", totals.launches},
                                {"instructions", totals.usage.instructions},
                                {"global_bytes_read", totals.usage.global_bytes_read},
                                {"global_bytes_written", totals.usage.global_bytes_written},
                                {"peak_bytes", peaks},
                                {"estimated_us", microseconds(totals.duration)},
                                {"estimated_busy_us", busy},
                                {"busiest_pipe", name_of(busiest_pipe(totals.usage))},
                                {"balance", totals.balance}};
  }
  return dump(about);
}

// To a viewer a core is a process, and a track is a thread.
std::string Trace::to_json() const {
  std::string text =
      fmt::format("{{\"displayTimeUnit\":\"ns\",\n\"otherData\":{},\n\"traceEvents\":[", totals_as_json());
  const char* separator = "\n";
  const auto add_event = [&](const Json& event) { text += std::exchange(separator, ",\n") + dump(event); };
  std::set<int> threads;
  const auto thread_for = [&](uint32_t core, const std::pair<int, std::string>& track) {
    const int thread = static_cast<int>(core) * kTracksPerCore + track.first;
    if (threads.insert(thread).second)
      add_event(metadata("thread_name", core, thread, {{"name", track.second}}));
    return thread;
  };

  for (const auto& [name, core] : cores_) {
    add_event(metadata("process_name", core, 0, {{"name", title_of(name)}}));
    add_event(metadata("process_sort_index", core, 0, {{"sort_index", core}}));
  }
  for (const auto& [kernel, core, start, duration] : runs_)
    add_event(
        slice(kernel, core, thread_for(core, {0, "kernel (estimated times)"}), start, start + duration));
  for (const auto& [span, core, label] : spans_) {
    const auto& [api, place] = labels_[label];
    Json event = slice(span.is_wait ? "wait: " + api : api, core, thread_for(core, track_of(span)),
                       span.start, span.end());
    event["args"] = {{"source", place}};
    if (!span.is_wait) event["args"]["bytes"] = span.bytes;
    add_event(event);
  }
  return text + "\n]}\n";
}

std::string Trace::summary() const {
  std::string text;
  for (const auto& [kernel, totals] : kernels_) {
    const Usage& usage = totals.usage;
    text += fmt::format(
        "kernel {}: {} launch{}, {} instructions\n  global memory: {} bytes read, {} written\n  peak use:",
        kernel, totals.launches, totals.launches == 1 ? "" : "es", usage.instructions,
        usage.global_bytes_read, usage.global_bytes_written);
    const char* separator = "";
    for (int space = 0; space < kLocalSpaceCount; ++space) {
      if (usage.peak_local_bytes[space] == 0) continue;
      text += fmt::format("{} {} {} bytes", std::exchange(separator, ","), name_of(Space(space)),
                          usage.peak_local_bytes[space]);
    }
    text += fmt::format("{}\n  estimated: {:.1f} us, busiest pipe {}, balance between cores {:.0f}%\n",
                        *separator ? "" : " none", microseconds(totals.duration),
                        name_of(busiest_pipe(usage)), totals.balance * 100);
  }
  if (omitted_spans_ > 0)
    text += fmt::format("{} later spans are left out of the timeline, but counted above\n", omitted_spans_);
  return text;
}

}  // namespace belay
