// Joins the recorder to the run, takes what the program says of its inputs, and makes the page.
#include "replay.hpp"

#include <dlfcn.h>

#include <fstream>
#include <optional>
#include <sstream>
#include <string>
#include <utility>

#include "../report/replay_data.hpp"
#include "run.hpp"

namespace checker {
namespace {

struct EndedScene {
  Scene scene;
  std::size_t merit;
};

// Never destroyed: the page is made after the program's own objects have ended.
std::optional<EndedScene>& best_scene() {
  static auto& best = *new std::optional<EndedScene>;
  return best;
}

// The kernel's own name for it is the one that the reader sees in the source.
RecordedMemory describe_memory(const Region& region) {
  constexpr std::size_t most_bytes_shown = 16384;
  Context& context = run().context;
  const Running& running = context.running;
  RecordedMemory memory{"", "", region.shared() ? region.usable.bytes : region.span.bytes};
  const auto take = [&](const Object& object) {
    memory.name += (memory.name.empty() ? "" : ", ") + std::string(object.name);
    memory.type = object.type;
  };
  if (region.kind == Region::Kind::dynamic_shared) {
    const Kernel& kernel = static_cast<const Call*>(running.launch->call)->kernel;
    for (std::size_t i = 0; i < kernel.extern_array_count; ++i)
      take(context.objects.shared(*kernel.extern_arrays[i]));
  } else if (region.variable) {
    take(region.shared() ? context.objects.shared(region.tag)
                         : *context.objects.find(region.tag, kernelcheck_block_stamp));
  }
  const ArgumentWord* pointer = nullptr;
  for (const ArgumentWord& word : running.arguments) {
    if (region.span.holds(word.value) && running.parameters[word.argument].bytes == sizeof(void*) &&
        (pointer == nullptr || word.value < pointer->value)) {
      pointer = &word;
    }
  }
  if (pointer != nullptr && memory.name.empty()) {
    memory.name = running.parameters[pointer->argument].name;
    memory.origin = memory.name.empty() ? 0 : pointer->value - region.span.start;
  }
  if (memory.name.empty()) memory.name = region.name;
  const auto& descriptions = the<Recorder>().scene.descriptions;
  if (descriptions.count(&region) > 0) memory.type = descriptions.at(&region).type;
  if (region.written && region.freed == Sites::root && memory.bytes <= most_bytes_shown)
    memory.before.assign(pointer_to(region.span.start), memory.bytes);
  return memory;
}

bool loads_unset(const Access& access) {
  return !access.is_range && access.bytes <= 8 && the<Unset>().load(access).unset != 0;
}

[[gnu::constructor]] void connect_recorder() {
  Recorder::connect = []() -> const Recorder::Sources* {
    static constexpr Recorder::Sources sources{describe_memory, loads_unset};
    return run().settings.replay.empty() ? nullptr : &sources;
  };
}

// Null unless a replay is wanted, and the bytes lie in a live allocation.
Region* allocation_to_describe(const void* start, std::size_t bytes) {
  const Access access = locate(Sites::root, address_of(start), bytes, {Action::load});
  return !run().settings.replay.empty() && is_usable(access) ? access.region : nullptr;
}

// The checker's sources lie beside its library.
std::string page_file(const std::string& name) {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&connect_recorder), &library);
  const std::string path = library.dli_fname;
  std::ostringstream text;
  text
      << std::ifstream(path.substr(0, path.rfind('/') + 1) + "checker/report/page/" + name).rdbuf();
  return text.str();
}

// So that no text of the user's can end the script that holds it.
std::string without_tags(const std::string& json) {
  std::string text;
  for (std::size_t at = 0, end = 0; end != std::string::npos; at = end + 1) {
    end = json.find('<', at);
    text += json.substr(at, end - at) + (end != std::string::npos ? "\\u003c" : "");
  }
  return text;
}

}  // namespace

// Each line "@name" of page.html gives way to that file.
std::string replay_page(const Outcome& outcome) {
  const Scene& latest = the<Recorder>().scene;
  const bool has_ended = best_scene() && latest.title.empty() && latest.launch_count == 0;
  replay::Data data(has_ended ? best_scene()->scene : latest, outcome, run().context.sites);
  std::istringstream frame(page_file("page.html"));
  std::string page;
  for (std::string line; std::getline(frame, line);) {
    line = line.substr(0, line.find('\r'));
    page += line == "@recording"      ? without_tags(text_of(data.json(), -1))
            : line.rfind('@', 0) == 0 ? page_file(line.substr(1))
                                      : line + "\n";
  }
  return page;
}

}  // namespace checker

namespace kernelcheck {

using namespace checker;

void begin_scene(const char* title) {
  const FromHost from_host;
  the<Recorder>().scene = {};
  the<Recorder>().scene.title = title;
}

void end_scene(std::size_t merit) {
  const FromHost from_host;
  Scene scene = std::exchange(the<Recorder>().scene, {});
  if (!best_scene() || merit > best_scene()->merit) best_scene() = {std::move(scene), merit};
}

void describe_allocation(const void* start, const char* type) {
  const FromHost from_host;
  const Region* const region = allocation_to_describe(start, 1);
  if (region != nullptr) the<Recorder>().scene.descriptions[region].type = type;
}

void mark_wrong(const void* element, const void* expected, std::size_t bytes) {
  constexpr std::size_t most_bytes_marked = 80'000;
  const FromHost from_host;
  const Region* const region = allocation_to_describe(element, bytes);
  if (region == nullptr) return;
  Description& description = the<Recorder>().scene.descriptions[region];
  if (description.got.size() >= most_bytes_marked) return;
  description.wrong.push_back(static_cast<std::int64_t>(address_of(element) - region->span.start));
  description.expected.append(static_cast<const char*>(expected), bytes);
  description.got.append(static_cast<const char*>(element), bytes);
}

}  // namespace kernelcheck
