// The checker tries a few orders of a hand-off. An oracle tries them all, and the two must agree.
#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <vector>

#include "built_program.hpp"

namespace {

// programs/hand_over.cu gives the letters their meaning.
struct Step {
  char letter;
  unsigned place = 0, value = 0;
};
using Script = std::vector<Step>;
using Scripts = std::vector<Script>;

class Oracle {
 public:
  explicit Oracle(const Scripts& scripts) : scripts_(scripts) {}

  // Whether some interleaving has a race or a deadlock.
  bool finds_fault() {
    for (unsigned me = 0; me < scripts_.size(); ++me) {
      threads_[me].knows[me] = 1;
      if (races_before_next_atomic(me)) return true;
    }
    return some_order_fails();
  }

 private:
  using Clocks = std::array<unsigned, 4>;
  struct Thread {
    std::size_t next = 0;
    Clocks knows = {}, seen = {}, fenced = {};
  };
  struct Flag {
    unsigned value = 0;
    Clocks carries = {};
  };
  struct Datum {
    Clocks reads = {}, writes = {};
  };

  static void join(Clocks& own, const Clocks& more) {
    std::transform(own.begin(), own.end(), more.begin(), own.begin(),
                   [](unsigned a, unsigned b) { return std::max(a, b); });
  }
  static bool covers(const Clocks& own, const Clocks& other) {
    return std::equal(own.begin(), own.end(), other.begin(), std::greater_equal<>());
  }

  bool races_before_next_atomic(unsigned me) {
    for (Thread& own = threads_[me]; own.next < scripts_[me].size(); ++own.next) {
      const Step step = scripts_[me][own.next];
      Datum& datum = data_[step.place];
      if (step.letter == 'f') {
        join(own.knows, own.seen);
        own.fenced = own.knows;
        ++own.knows[me];
      } else if (step.letter == 'r' || step.letter == 'w') {
        if (!covers(own.knows, datum.writes) ||
            (step.letter == 'w' && !covers(own.knows, datum.reads)))
          return true;
        (step.letter == 'r' ? datum.reads : datum.writes)[me] = own.knows[me];
      } else {
        break;
      }
    }
    return false;
  }

  bool makes_atomic(unsigned me) {
    Thread& own = threads_[me];
    const auto [letter, place, value] = scripts_[me][own.next++];
    Flag& flag = flags_[place];
    if ((letter == 'u' && flag.value < value) || (letter == 'l' && flag.value != 0)) return false;
    if ((letter == 'c' && flag.value != value) || (letter == 't' && flag.value < value))
      own.next = scripts_[me].size();
    flag.value = letter == 'x'                    ? value
                 : letter == 'u' || letter == 't' ? flag.value
                                                  : flag.value + 1;
    join(own.seen, flag.carries);
    join(flag.carries, own.fenced);
    return true;
  }

  [[nodiscard]] bool some_order_fails() const {
    bool any_left = false, any_moves = false;
    for (unsigned me = 0; me < scripts_.size(); ++me) {
      if (threads_[me].next == scripts_[me].size()) continue;
      any_left = true;
      Oracle later = *this;
      if (!later.makes_atomic(me)) continue;
      any_moves = true;
      if (later.races_before_next_atomic(me) || later.some_order_fails()) return true;
    }
    return any_left && !any_moves;
  }

  const Scripts& scripts_;
  std::array<Thread, 4> threads_;
  std::array<Flag, 4> flags_;
  std::array<Datum, 4> data_;
};

const Step fence{'f'};

Scripts ring(unsigned count) {
  Scripts all(count);
  for (unsigned i = 0; i < count; ++i) all[i] = {{'u', 0, i}, fence, {'r'}, {'w'}, fence, {'a'}};
  all[0].insert(all[0].end(), {{'u', 0, count}, fence, {'r'}});
  return all;
}

Scripts mailbox(unsigned count) {
  Scripts all(count, {{'u', 0, 1}, fence, {'r'}, fence, {'a', 1}, {'u', 0, 2}, fence, {'r'}});
  all[0] = {{'w'}, fence, {'a'}, {'u', 1, count - 1}, fence, {'w'}, fence, {'a'}};
  return all;
}

Scripts lock(unsigned count) {
  Scripts all(count, {{'l'}, fence, {'r'}, fence, {'x'}});
  all[0] = {{'l'}, fence, {'r'}, {'w'}, fence, {'x'}};
  return all;
}

Scripts counter(unsigned count) {
  Scripts all(count);
  for (unsigned i = 0; i < count; ++i) {
    all[i] = {{'w', i}, {'r', 3}, fence, {'c', 0, count - 1}, fence, {'r', (i + 1) % count},
              {'w', 3}};
  }
  return all;
}

Scripts glance(unsigned count) {
  Scripts all(count, {{'t', 0, 1}, fence, {'r'}, {'t', 0, 2}, fence, {'r', 1}});
  all[0] = {{'w'}, fence, {'a'}, {'w', 1}, fence, {'a'}};
  return all;
}

// A sound hand-off, with its threads shuffled, and up to two steps dropped or swapped.
Scripts random_scripts(std::mt19937& random) {
  const auto make = std::array{ring, mailbox, lock, counter, glance}[random() % 5];
  Scripts all = make(2 + random() % 2);
  for (auto changes = random() % 3; changes > 0; --changes) {
    Script& script = all[random() % all.size()];
    const auto step = script.begin() + std::ptrdiff_t(random() % (script.size() - 1));
    random() % 2 == 0 ? void(script.erase(step)) : std::iter_swap(step, step + 1);
  }
  std::shuffle(all.begin(), all.end(), random);
  return all;
}

TEST(CheckerOrders, AgreeWithAnOracleThatTriesThemAll) {
  const BuiltProgram program("tests/checker/programs/hand_over.cu");
  std::mt19937 random(24);
  int faulty = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Scripts scripts = random_scripts(random);
    std::string arguments = trial % 2 == 0 ? "blocks" : "threads";
    for (const Script& script : scripts) {
      arguments += " ";
      for (const auto& [letter, place, value] : script)
        arguments += letter + std::to_string(place) + std::to_string(value);
    }
    const int status = Oracle(scripts).finds_fault() ? 1 : 0;
    EXPECT_EQ(program.run(arguments).status, status) << arguments;
    faulty += status;
  }
  EXPECT_NEAR(faulty, 100, 40);
}

}  // namespace
