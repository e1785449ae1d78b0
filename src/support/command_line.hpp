// Arguments in, exit status out: 0 passed, 1 wrong result or run-time failure, 2 bad usage.
#pragma once

#include <getopt.h>

#include <cctype>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <map>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "shape.hpp"

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline std::size_t parse_number(const std::string& name, const std::string& text, std::size_t least,
                                std::size_t most) {
  std::size_t number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || stop != end || number < least || number > most) {
    throw UsageError(name + " must be a whole number from " + std::to_string(least) + " to " +
                     std::to_string(most) + ", not '" + text + "'");
  }
  return number;
}

inline Shape parse_shape(const std::vector<std::string>& words) {
  if (words.size() != 2) {
    throw UsageError("a shape takes two numbers, ROWS COLS, not " + std::to_string(words.size()));
  }
  constexpr std::size_t most = PTRDIFF_MAX / 16;  // So that no element size overflows the bytes.
  const Shape shape{parse_number("ROWS", words[0], 0, most),
                    parse_number("COLS", words[1], 0, most)};
  if (shape.rows > 0 && shape.cols > most / shape.rows) {
    throw UsageError(words[0] + " x " + words[1] + " overflows a size. Choose a smaller shape.");
  }
  return shape;
}

struct CommandLine {
  std::optional<Shape> shape;
  std::map<std::string, std::string> options;

  CommandLine(int argc, char** argv, std::vector<option> known) {
    known.push_back({"help", no_argument, nullptr, 0});
    known.push_back({});
    std::vector<std::string> words;
    while (optind < argc) {
      const std::string word = argv[optind];
      int index = 0;
      const bool negative = word.size() > 1 && word[0] == '-' && std::isdigit(word[1]) != 0;
      if (negative) throw UsageError("ROWS and COLS cannot be negative, as '" + word + "' is");
      switch (getopt_long(argc, argv, "-:h", known.data(), &index)) {
        case 0:
          options[known[index].name] = optarg != nullptr ? optarg : "";
          break;
        case 1:
          words.push_back(word);
          break;
        case -1:  // After "--", nothing is an option.
          words.insert(words.end(), argv + optind, argv + argc);
          optind = argc;
          break;
        case 'h':
          options["help"] = "";
          break;
        case ':':
          throw UsageError(word + " needs a value");
        default:
          throw UsageError("unknown option '" + word + "'");
      }
    }
    if (!words.empty() && !has("help")) shape = parse_shape(words);
  }

  [[nodiscard]] bool has(const std::string& name) const { return options.count(name) > 0; }

  [[nodiscard]] std::optional<int> number(const std::string& name, int least, int most) const {
    if (!has(name)) return std::nullopt;
    return static_cast<int>(parse_number("--" + name, options.at(name), least, most));
  }
};

inline option option_with_value(const char* name) {
  return {name, required_argument, nullptr, 0};
}

// Calls program(command_line), and turns what it throws into a message and an exit status.
template <typename Program>
int run_program(int argc, char** argv, const char* usage, const std::vector<option>& known,
                const Program& program) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // Each line shows when it is ready, in a pipe too.
  try {
    const CommandLine command_line(argc, argv, known);
    if (command_line.has("help")) std::printf("%s", usage);
    const int status = command_line.has("help") ? 0 : program(command_line);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw std::runtime_error("cannot write to standard output");
    }
    return status;
  } catch (const UsageError& error) {
    std::fprintf(stderr, "error: %s\n%s", error.what(), usage);
    return 2;
  } catch (const std::bad_alloc&) {
    std::fprintf(stderr, "error: out of host memory. Choose a smaller shape.\n");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
  }
  std::printf("FAILED\n");
  return 1;
}
