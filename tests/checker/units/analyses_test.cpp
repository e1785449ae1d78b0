// Each analysis by itself, on a few events.
#include <random>
#include <set>

#include "events.hpp"

namespace checker {
namespace {

using hip_cpu::Scope;

TEST(AnalysisOfRaces, ABarrierOrdersItsOwnBlockOnly) {
  Events<Races> e;
  e.as(0).touch(1, e.shared, store);
  e.touch(2, e.global, store);
  e.barrier();
  e.as(40).touch(3, e.shared, load);
  e.touch(4, e.global, load);
  e.as(41).touch(5, e.shared, store);
  e.next_block();
  e.as(0).touch(6, e.global, load);
  EXPECT_EQ(e.findings(), (Found{"5: race on shared memory", "6: race on global memory"}));
}

TEST(AnalysisOfRaces, AnAtomicHoldsWithinItsScope) {
  for (const Form first : {atomic, block_atomic}) {
    for (const Form second : {atomic, block_atomic}) {
      Events<Races> e;
      e.as(0).touch(1, e.global, first);
      e.as(1).touch(1, e.global, first);
      e.next_block();
      e.as(0).touch(2, e.global, second);
      const bool wide = first.manner == atomic.manner && second.manner == atomic.manner;
      EXPECT_EQ(e.findings(), wide ? Found{} : Found{"2: race on global memory"});
    }
  }
}

TEST(AnalysisOfRaces, AHandOffNeedsBothFencesAtItsScope) {
  for (const Scope writers : {Scope::thread, Scope::block, Scope::device}) {
    for (const Scope readers : {Scope::thread, Scope::block, Scope::device}) {
      for (const bool same_block : {true, false}) {
        Events<Races> e;
        e.as(0).touch(1, e.global, store, 1);
        e.analysis.fence(writers, true, true);
        e.touch(2, e.global, atomic);
        if (!same_block) e.next_block();
        e.as(40).touch(3, e.global, atomic);
        e.analysis.fence(readers, true, true);
        e.touch(4, e.global, load, 1);
        const bool enough =
            std::min(writers, readers) >= (same_block ? Scope::block : Scope::device);
        EXPECT_EQ(e.findings(), enough ? Found{} : Found{"4: race on global memory"});
      }
    }
  }
}

TEST(AnalysisOfRaces, APollComesBackAndARaceMovesOn) {
  for (const bool polls : {true, false}) {
    Events<Races> e;
    e.as(0).touch(1, e.global, atomic);
    e.as(40).running.thread->frames.push_back(e.loop_at(2));
    int rounds = 0;
    while (e.touch(3, e.global, volatile_load) == 0 || (!polls && rounds < 100)) ++rounds;
    EXPECT_GT(rounds, 0);
    e.running.thread->frames.pop_back();
    e.analysis.loop_ends();
    EXPECT_EQ(e.findings(), polls ? Found{} : Found{"3: race on global memory"});
  }
}

TEST(AnalysisOfStreams, TheHostMustWaitForACopy) {
  for (const bool waits : {true, false}) {
    Events<StreamRaces> e;
    e.analysis.transfer(e.at(1, e.managed, store));
    if (waits) e.context.streams.host_waits();
    e.analysis.host_access(e.at(2, e.managed, load, 1));
    e.analysis.host_access(e.at(3, e.managed, load));
    EXPECT_EQ(e.findings(), waits ? Found{} : Found{"99: race on global memory"});
  }
}

TEST(AnalysisOfUnsetValues, EachBlockStartsWithNoneInSharedMemory) {
  Events<Unset> e;
  const auto use = [&](int line, Region& region, std::size_t index) {
    const Marks marks = e.analysis.load(e.at(line, region, load, index));
    if (marks.unset != 0) e.analysis.use(Tag(marks.tag), e.site(9), Effect::branch);
  };
  e.analysis.store(e.at(1, e.shared, store), {}, 0);
  e.analysis.store(e.at(1, e.global, store), {}, 0);
  use(2, e.shared, 0);
  e.next_block();
  use(3, e.shared, 0);
  use(4, e.global, 0);
  use(5, e.global, 1);
  EXPECT_EQ(e.findings(), (Found{"3: uninitialised read of shared memory",
                                 "5: uninitialised read of global memory"}));
}

TEST(AnalysisOfUnsetValues, ACopyKeepsEachByteAtAnyOffset) {
  for (std::size_t offset = 0; offset < 8; ++offset) {
    Events<Unset> e;
    e.analysis.store(e.at(1, e.shared, store, 1), {}, 0);
    Access from = e.at(2, e.shared, load), to = e.at(2, e.global, store);
    from.bytes = to.bytes = 12;
    to.address += offset;
    e.analysis.copy(to, from);
    to.address += 2;
    to.bytes = 8;
    EXPECT_EQ(e.analysis.load(to).unset, 0xFFFF'0000'0000'FFFF);
    EXPECT_EQ(e.findings(), Found{});
  }
}

TEST(AnalysisOfBounds, NamesTheMemoryAndTheLaunch) {
  Events<Bounds> e;
  EXPECT_THROW(e.analysis.stray_access(e.at(1, e.shared, store, 64)), Stopped);
  EXPECT_THROW(e.analysis.misaligned_access(e.at(2, e.global, load, 1)), Stopped);
  EXPECT_EQ(e.findings(), (Found{"1: shared access out of bounds", "2: misaligned access"}));
  EXPECT_EQ(e.context.findings.all[0].details.back().text,
            " is launched with grid (2, 1, 1), block (64, 1, 1) and 256 shared bytes");
}

TEST(AnalysisOfOverlaps, AnUnreadValueIsLostToAnotherType) {
  for (const bool read_first : {false, true}) {
    Events<Overlaps> e;
    const auto touch = [&](int line, Form form, ValueType type) {
      Access access = e.at(line, e.shared, form);
      access.type = type;
      e.analysis.access(access);
      *pointer_to<int>(access.address) = line;
    };
    touch(1, store, ValueType::integer);
    if (read_first) touch(2, load, ValueType::integer);
    touch(3, store, ValueType::real);
    touch(4, load, ValueType::integer);
    EXPECT_EQ(e.findings(), read_first ? Found{} : Found{"4: shared arrays overlap"});
  }
}

TEST(AnalysisOfBarriers, AllMustComeInTheSameRound) {
  Events<Barriers> e(1, 2);
  for (const unsigned thread : {0U, 1U}) {
    e.running.threads[thread].frames.push_back(e.loop_at(1));
  }
  e.barrier();
  ++e.running.threads[1].frames.back().round;
  EXPECT_THROW(e.barrier(), Stopped);
  EXPECT_EQ(e.findings(), Found{"1: barrier not reached by every thread"});
}

TEST(AnalysisOfAliasing, AValueIsLostThroughAnotherArray) {
  Events<Aliasing> e;
  e.touch(1, e.shared, store, 0, 0);
  e.touch(2, e.shared, store, 0, 1);
  e.touch(3, e.shared, load, 0, 1);
  e.touch(4, e.shared, load, 0, 0);
  EXPECT_EQ(e.findings(), Found{"4: extern shared arrays alias"});
}

TEST(AnalysisOfAsyncCopies, OnlyAWaitCompletesACommittedCopy) {
  Events<AsyncCopies> e;
  constexpr auto queue = AsyncCopies::Queue::small;
  e.analysis.copy_begins(e.at(1, e.shared, store), std::nullopt, queue, 0);
  EXPECT_EQ(e.analysis.await(queue, 0, false).size(), 0U);
  e.touch(2, e.shared, load);
  e.analysis.commit(queue);
  EXPECT_EQ(e.analysis.await(queue, 0, false).size(), 1U);
  e.touch(3, e.shared, load);
  EXPECT_EQ(e.findings(), Found{"2: asynchronous copy not awaited"});
}

TEST(AnalysisOfWaiting, OnlyAThreadThatStaysTheSameIsStuck) {
  Events<Waiting> e(1, 1);
  e.running.thread->frames.push_back(e.loop_at(1));
  const auto spin = [&](int step) {
    for (int round = 0; round < 2000 && e.running.wait != Wait::stuck; ++round) {
      e.running.thread->frames.back().registers = round * step;
      e.touch(2, e.global, volatile_load);
      e.analysis.round_ends();
    }
    return e.running.wait;
  };
  e.running.hands_off = true;
  EXPECT_EQ(spin(1), Wait::polls);
  EXPECT_EQ(spin(0), Wait::stuck);
}

TEST(AnalysisOfWarpCalls, AMaskMustNameItsLane) {
  Events<WarpCalls> e;
  e.as(33).analysis.lane_comes(2, true);
  EXPECT_THROW(e.as(34).analysis.lane_comes(2, true), Stopped);
  EXPECT_EQ(e.findings(), Found{"0: lane missing from its own mask"});
}

TEST(AnalysisOfHostAndDevice, TheHostMayTouchManagedMemoryOnly) {
  Events<HostAndDevice> e;
  e.analysis.host_access(e.at(1, e.managed, load));
  e.analysis.host_access(e.at(2, e.global, load));
  EXPECT_EQ(e.findings(), Found{"99: host access to device memory"});
}

TEST(AnalysisOfUnset, OnlyWhatLeftOutResultsChooseIsInDoubt) {
  Events<Unset> e;
  e.global.stale = true;
  const Tag origin = Tag(e.analysis.load(e.at(1, e.global, load)).tag);
  const Site stores = e.site(2), indexes = e.site(3);
  e.analysis.use(origin, stores, Effect::result);
  e.analysis.use(origin, indexes, Effect::address);
  for (const Site site : {stores, indexes})
    e.context.report({e.context.sites.line(site), Kind::global_bounds, {}, ""});
  EXPECT_EQ(e.findings(), Found{"2: global access out of bounds"});
  EXPECT_EQ(e.context.findings.doubts.size(), 1U);
}

TEST(AnalysisOfArithmetic, AnAllowedFindingIsOnlyCounted) {
  Events<Arithmetic> e;
  e.context.findings.allow({"k.cu", 1}, "race, conversion");
  for (const int line : {1, 2})
    e.analysis.undefined(e.site(line), Undefined::convert, "'float'", "'int'", 0, 0);
  EXPECT_EQ(e.findings(), Found{"2: conversion out of range"});
  EXPECT_EQ(e.context.findings.allowed.size(), 1U);
}

TEST(AnalysisOfTraffic, AWarpsLanesMakeOneRequest) {
  Events<Traffic> e;
  for (unsigned lane = 0; lane < 32; ++lane) e.as(lane).touch(1, e.shared, load, 2 * lane);
  e.analysis.warp_pauses();
  const Counts& counts = e.analysis.all().begin()->second;
  EXPECT_EQ(counts.requests, 1U);
  EXPECT_EQ(counts.cost, 2U);
  EXPECT_EQ(counts.best, 1U);
}

using Work = std::set<Serial>;

void add(Work& work, const Work& more) {
  work.insert(more.begin(), more.end());
}

void expect_knows(const StreamOrder& order, const StreamOrder::Known& known, const Work& work) {
  for (Serial serial = 1; serial < order.upcoming(); ++serial) {
    ASSERT_EQ(order.covers(known, serial), work.count(serial) > 0) << serial;
    ASSERT_TRUE(serial >= order.first_unsure(known) || work.count(serial) > 0) << serial;
  }
}

// The model keeps, for each stream, the set of all work before it.
TEST(StreamOrder, AgreesWithSetsOfWork) {
  // The first stands for the default stream.
  const std::array<hip_cpu::Stream, 5> streams{
      {{}, {}, {}, {hipStreamNonBlocking}, {hipStreamNonBlocking}}};
  const hip_cpu::Event event;
  for (unsigned seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    StreamOrder order;
    std::array<Work, 5> before;
    Work host, recorded;
    for (int step = 0; step < 60; ++step) {
      const std::size_t i = random() % streams.size();
      order.enqueue(i == 0 ? nullptr : &streams[i]);
      add(before[i], host);
      for (const std::size_t blocking : {1U, 2U}) {
        if (i == 0 || i == blocking) add(before[i], before[blocking - i]);
      }
      const auto action = random() % 10;
      if (action == 0) {
        order.host_waits(order.stream());
        add(host, before[i]);
      } else if (action == 1) {
        order.record(&event);
        recorded = before[i];
      } else if (action == 2) {
        order.stream_waits(&event);
        add(before[i], recorded);
      } else {
        before[i].insert(order.next_serial());
      }
      expect_knows(order, order.stream(), before[i]);
      expect_knows(order, order.host(), host);
      ASSERT_EQ(order.idle(), host.size() + 1 == order.upcoming());
    }
  }
}

}  // namespace
}  // namespace checker
