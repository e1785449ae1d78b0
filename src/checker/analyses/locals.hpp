// A thread's own variables: one that is read before it has a value, and a pointer that runs off
// one.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <set>
#include <string>
#include <vector>

#include "analysis.hpp"
#include "garbage_uses.hpp"

namespace checker {

class Locals : public Analysis {
 public:
  using Analysis::Analysis;

  void launch_begins() {
    context.garbage.launch_begins();
    for (unsigned i = 0; i < running.thread_count; ++i) {
      if (!threads_[i].variables.empty()) threads_[i] = {};  // An earlier launch was stopped.
    }
  }

  void local_comes(Span room, const char* name) {
    std::fill_n(pointer_to<std::uint32_t>(room.start), room.bytes / 4, origin_of(name).word);
    threads_[running.number].room = room;
    threads_[running.number].stored_in_room.clear();
    running.thread->has_locals = true;
  }

  void local_declared(const Local& local) {
    Stack& stack = threads_[running.number];
    if (stack.room.holds(local.span.start)) stack.room = {};
    auto known = std::find_if(stack.variables.rbegin(), stack.variables.rend(),
                              [&](const Variable& v) { return v.span.start == local.span.start; });
    if (known == stack.variables.rend()) {
      stack.variables.push_back({local, running.thread->frames.size() - loops_in_function()});
      running.thread->has_locals = true;
      pad_bytes_ = std::max(pad_bytes_, local.pad.bytes);
      Variable& added = stack.variables.back();
      for (Span* pad : {&added.pad, &added.other_pad}) {
        *pad = reaching(*pad, local.span);
        mark(*pad, Mark::pad);
      }
    } else if (local.only_if_new) {
      return;
    }
    if (!local.unset && !local.constructed) return;
    const std::uint32_t word = origin_of(local.name).word;
    for (Address at = local.span.start, end = 0; at < local.span.end(); at = end) {
      end = std::min(at / 4 * 4 + 4, local.span.end());
      const std::uint32_t filling = word >> at % 4 * 8;
      if (local.unset) std::memcpy(pointer_to(at), &filling, end - at);
      // A byte or two may hold the filling by chance.
      const bool untouched = (end - at == 4 || local.span.bytes == 2) &&
                             stack.stored_in_room.count(at / 4) == 0 &&
                             std::memcmp(pointer_to(at), &filling, end - at) == 0;
      if (local.constructed) mark({at, end - at}, untouched ? Mark::unset : Mark::none);
    }
    if (local.unset) mark(local.span, Mark::unset);
  }

  void function_returns() {
    uses_.function_returns();
    std::vector<Variable>& variables = threads_[running.number].variables;
    for (; !variables.empty() && variables.back().depth > running.thread->frames.size();
         variables.pop_back()) {
      const Variable& last = variables.back();
      for (const Span span : {last.span, last.pad, last.other_pad}) mark(span, Mark::none);
    }
    running.thread->has_locals = !variables.empty() || threads_[running.number].room.bytes > 0;
  }

  void local_access(Address instruction, Span touched, Form form) {
    Stack& stack = threads_[running.number];
    if (form.action == Action::store && touched.bytes < 4 && stack.room.holds(touched.start)) {
      stack.stored_in_room.insert(touched.start / 4);
    }
    if (context.garbage.travels) uses_.look_for_gaps(instruction, touched, form);
    if (touched.bytes > 16 || has_marks(stack, touched)) {
      judge({form, sites.enter(running.thread->site(), instruction), touched.start, touched.bytes,
             nullptr});
    } else if (context.garbage.travels && form.action == Action::load) {
      uses_.look_for_garbage(sites.enter(running.thread->site(), instruction), touched, form);
    }
  }

  void access(const Access& access) {
    if (context.garbage.travels && access.reads()) {
      uses_.look_for_garbage(access.site, access.span(), access);
    }
  }

  // A lane may offer a shuffle what it never set, so long as no lane reads it.
  void lane_comes(hip_cpu::Lanes /*mask*/, bool /*narrow*/, std::uint64_t offers) {
    const auto offered = std::find_if(reads_.rbegin(), reads_.rend(), [&](const Read& read) {
      return offers != 0 && std::memcmp(&read.value, &offers, read.bytes) == 0;
    });
    if (offered == reads_.rend()) return;
    if (auto* origin = context.garbage.origin_of(std::uint32_t(offers))) origin->shuffled = true;
    reads_.erase(std::next(offered).base());
  }
  void shuffle_reads(unsigned /*lane*/, bool /*present*/, std::uint64_t bits) {
    const Garbage::Origin* const origin = context.garbage.origin_of(std::uint32_t(bits));
    if (origin != nullptr && origin->shuffled)
      uses_.report(running.thread->site(), origin->local, 0);
  }

  void thread_pauses(bool /*at_barrier*/) {
    context.garbage.gaps.flights = {};
    report_reads();
  }
  void stray_access(const Access& /*access*/) { report_reads(); }
  void misaligned_access(const Access& /*access*/, std::size_t /*alignment*/) { report_reads(); }
  void thread_crashes() { report_reads(); }
  void launch_ends() { report_reads(); }

 private:
  enum class Mark : unsigned char { none, unset, pad };

  struct Variable : Local {
    std::size_t depth;  // Of its function's frame.
  };
  struct Stack {
    std::vector<Variable> variables;
    std::vector<Mark> marks;           // For each byte, from the stack's top down.
    Span room;                         // Where a variable is being constructed.
    std::set<Address> stored_in_room;  // The words that a store has changed in part.
  };
  struct Read {
    Site site;
    const char* name;
    std::uint64_t value;
    std::size_t bytes;
    Moment moment;
  };

  // Alignment may leave a few bytes between a pad and its variable.
  static Span reaching(Span pad, Span variable) {
    if (pad.start - variable.end() < pad.bytes) return {variable.end(), pad.end() - variable.end()};
    return variable.start - pad.end() < pad.bytes ? Span{pad.start, variable.start - pad.start}
                                                  : pad;
  }

  [[nodiscard]] std::size_t loops_in_function() const {
    const std::vector<Frame>& frames = running.thread->frames;
    return std::find_if(frames.rbegin(), frames.rend(),
                        [](const Frame& f) { return f.loop == 0; }) -
           frames.rbegin();
  }

  Garbage::Origin& origin_of(const char* name) {
    Garbage::Origin& origin = context.garbage.origin(address_of(name));
    origin.local = name;
    return origin;
  }

  [[nodiscard]] bool has_marks(const Stack& stack, Span span) const {
    const std::size_t end = std::min(running.stack.end() - span.start, stack.marks.size());
    for (std::size_t i = running.stack.end() - span.end(); i < end; ++i) {
      if (stack.marks[i] != Mark::none) return true;
    }
    return false;
  }

  Mark* marks_of(Span span) {
    std::vector<Mark>& marks = threads_[running.number].marks;
    marks.resize(std::max(marks.size(), running.stack.end() - span.start));
    return &marks[running.stack.end() - span.end()];
  }

  void mark(Span span, Mark mark) {
    if (span.bytes > 0) std::fill_n(marks_of(span), span.bytes, mark);
  }

  // The variable that holds an address, or else the one that it has most likely run off.
  const Variable& variable_near(Address address) {
    const auto distance = [&](const Variable& v) {
      return v.span.holds(address)     ? 0
             : address >= v.span.end() ? address - v.span.end() + 1
                                       : 4 * (v.span.start - address);
    };
    const std::vector<Variable>& all = threads_[running.number].variables;
    return *std::min_element(all.begin(), all.end(), [&](const Variable& a, const Variable& b) {
      return distance(a) < distance(b);
    });
  }

  [[gnu::noinline]] void judge(Access access) {
    if (!running.stack.holds(access.address, access.bytes)) return;
    Mark* const marks = marks_of(access.span());
    const auto any = [&](Mark mark) {
      return std::memchr(marks, static_cast<int>(mark), access.bytes) != nullptr;
    };
    if (any(Mark::pad)) {
      const bool clears_pad = access.action == Action::store && access.bytes == pad_bytes_ &&
                              !any(Mark::none) && !any(Mark::unset);
      if (!clears_pad) report_overrun(access, variable_near(access.address));
    } else if (access.action == Action::store) {
      std::fill_n(marks, access.bytes, Mark::none);
    } else if (any(Mark::unset)) {
      judge_unset(access, marks);
    }
  }

  void judge_unset(const Access& access, const Mark* marks) {
    const Variable& variable = variable_near(access.address);
    Garbage::Origin& origin = origin_of(variable.name);
    for (std::size_t i = 0; i < access.bytes; ++i) {
      const Address at = access.address + i;
      const bool unset = marks[access.bytes - 1 - i] == Mark::unset;
      // A store that no hook saw has changed the filling.
      if (unset && *pointer_to(at) != Garbage::byte_of(origin.word, at) && !access.is_range) return;
    }
    const std::size_t unset = std::count(marks, marks + access.bytes, Mark::unset);
    if (only_moves(access, sites.place(access.site), access.bytes, unset)) {
      context.garbage.carry(running, origin, access.span(), [&](Address at) {
        return marks[access.span().end() - 1 - at] == Mark::unset;
      });
      return;
    }
    const bool noted = std::any_of(reads_.begin(), reads_.end(),
                                   [&](const Read& read) { return read.site == access.site; });
    if (noted || uses_.reported(access.site)) return;
    Read read{access.site, variable.name, 0, std::min<std::size_t>(access.bytes, 8),
              running.moment};
    std::memcpy(&read.value, pointer_to(access.address), read.bytes);
    reads_.push_back(read);
  }

  void report_reads() {
    uses_.report_delayed();
    for (const Read& read : reads_) uses_.report(read.site, read.name, read.moment);
    reads_.clear();
  }

  [[noreturn, gnu::cold]] void report_overrun(Access access, const Variable& variable) {
    Region region{Region::Kind::device, variable.span,
                  std::string("local array '") + variable.name + "'"};
    access.region = &region;
    context.stop(
        {sites.line(access.site),
         "array index out of bounds",
         {access.describe(running.who()) + ", which has " + counted(variable.span.bytes, "byte")},
         "enlarge the array or mend the index"});
  }

  std::array<Stack, hip_cpu::most_threads> threads_;
  std::vector<Read> reads_;  // Of unset variables, by the thread that runs.
  GarbageUses uses_{context};
  std::size_t pad_bytes_ = 0;
};

}  // namespace checker
