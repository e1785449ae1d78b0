// The driver's tool for all that edits text. A file's parts are STEM.SIDE.ENDING.
//   rewrite model ARCH                             prints the facts of that GPU
//   rewrite mentions FILE WORD                     succeeds if the user's part of it has that word
//   rewrite source STEM SIDE [FILE:LINE...]        .ii becomes .cpp, and its facts are saved
//   rewrite join STEM SOURCES ARCH [PROPERTY...]   each .s becomes .joined.s, and notes are printed
#include <unistd.h>

#include <cstdio>
#include <exception>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

#include "join.hpp"
#include "source.hpp"

namespace rewriter {
namespace {

using Arguments = std::vector<std::string>;

std::string working_directory() {
  return std::unique_ptr<char, void (*)(void*)>(get_current_dir_name(), std::free).get();
}

void write_file(const std::string& path, const std::string& text) {
  if (!(std::ofstream(path) << text << std::flush))
    throw std::runtime_error("cannot write " + path);
}

const hip_cpu::Model& model_for(const std::string& arch) {
  if (const hip_cpu::Model* model = hip_cpu::model_named(arch)) return *model;
  std::string known;
  for (const hip_cpu::Model& model : hip_cpu::models) known += std::string(" ") + model.name;
  throw std::runtime_error("kernelcheck: no model of '" + arch + "'. Choose from:" + known);
}

void source(const std::string& stem, const std::string& side, const Arguments& spared) {
  Facts facts;
  const Request request{side == "host"   ? Side::host
                        : side == "fast" ? Side::fast
                                         : Side::watched,
                        working_directory(),
                        {spared.begin(), spared.end()}};
  const std::string part = stem + "." + side;
  write_file(part + ".cpp", rewrite_source(read_file(part + ".ii"), request, facts));
  save(facts, part + ".facts");
}

void join(const std::string& stem, const std::string& sources, const std::string& arch,
          const Arguments& properties) {
  const auto has = [&](const char* property) {
    return std::count(properties.begin(), properties.end(), property) > 0;
  };
  Assembly host(read_file(stem + ".host.s"));
  Assembly watched(read_file(stem + ".watched.s"));
  Assembly fast(read_file(stem + ".fast.s"));
  Facts facts;
  for (const char* part : {".host", ".watched"}) {
    for (const Fact& fact : load_facts(stem + part + ".facts")) facts.push_back(fact);
  }
  // The driver's own note is FILE:LINE, and then its text on a line.
  if (const std::string note = read_file(stem + ".note"); !note.empty()) {
    const std::size_t end = note.rfind('\n', note.size() - 2);
    const std::size_t colon = note.rfind(':', end);
    facts.push_back({"note",
                     {note.substr(0, colon), std::atol(&note[colon + 1])},
                     note.substr(end + 1, note.size() - end - 2)});
  }
  Join joined(host, watched, fast,
              {model_for(arch), has("chosen"), has("cuda"), has("relaxed"), sources,
               working_directory(), std::to_string(std::hash<std::string>{}(stem))},
              facts);
  write_file(stem + ".host.joined.s", joined.write(Side::host));
  write_file(stem + ".watched.joined.s", joined.write(Side::watched));
  write_file(stem + ".fast.joined.s", joined.write(Side::fast));
  for (const auto& [kind, place, text] : facts) {
    if (kind == "note") std::printf("%s: note: %s\n", place.text().c_str(), text.c_str());
  }
}

}  // namespace
}  // namespace rewriter

int main(int argc, char** argv) try {
  using namespace rewriter;
  const Arguments given(argv + 1, argv + argc);
  if (given.at(0) == "model") {
    const hip_cpu::Model& model = model_for(given.at(1));
    std::printf("%s %u %s\n", model.name, model.lanes, model.amd ? model.family : "");
  } else if (given.at(0) == "mentions") {
    const Tokens tokens(read_file(given.at(1)));
    return tokens.any(1, tokens.size(), {given.at(2).c_str()}) ? 0 : 1;
  } else if (given.at(0) == "source") {
    source(given.at(1), given.at(2), {given.begin() + 3, given.end()});
  } else {
    join(given.at(1), given.at(2), given.at(3), {given.begin() + 4, given.end()});
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
