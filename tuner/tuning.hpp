#pragma once

#include <functional>

#include "database/selector.hpp"
#include "tuner/exploration.hpp"
#include "tuner/gain.hpp"
#include "tuner/lab.hpp"

namespace hone::tuner {

/// Plans the work once the device is known, adding notes on what it leaves out.
using Planner = std::function<TuningPlan(const Device&, std::vector<std::string>&)>;
Planner planner_for(std::vector<workload::Item> items);

struct TuneOptions {
  LabOptions lab;
  Path out;
  double budget_seconds = 60;
  /// How long the run may go on past its budget for the sake of one compilation or launch.
  double overrun_seconds = 30;
  std::string strategy;
  uint64_t seed = 1;
  Part shard;
  Planner plan;
  /// What runs today, which tuning has to beat.
  const Selector* incumbents = nullptr;
  /// Further results to start warm from.
  const Database* known = nullptr;
  /// See TuningRun::max_kernels.
  int64_t max_kernels = 0;
  /// The search ends when each problem has had so many configurations.
  double max_trials = HUGE_VAL;
  /// What the results are dated with. Empty for the time of the run.
  std::string date = {};
  /// More results to start warm from, which are read only as needed.
  Path known_folder = {};
  /// For the tables that lookup builds of a folder.
  DiskCache table_cache = DiskCache::for_user();
};

struct Progress {
  std::string_view phase;
  /// The family, precision and variant that were timed last; empty at the start.
  std::string unit;
  double seconds, budget_seconds;
  size_t compiled, failed;
  /// Over the incumbents, as a geometric mean.
  double speedup;
  /// In that unit. The first is 0 if the flops are unknown.
  double best_gflops, best_gbps;
};

struct Observer {
  std::function<void(const Progress&)> progress;
  std::function<void(const std::string&)> note;
  /// A kernel that failed, with the cause.
  std::function<void(const std::string&)> failure;
};

struct Summary {
  struct Line {
    std::string family;
    Precision precision;
    std::string problem;
    double flops, bytes;
    /// Infinite if the incumbent does not work.
    double before_microseconds, after_microseconds;
    std::string config;
    int64_t calls;
  };
  Device device;
  std::vector<Line> lines;
  Gain gain;
  /// The problems that got no result, as their families, precisions and sizes.
  std::vector<std::string> untuned;
  LabStatistics statistics;
  size_t builders = 0, compiled = 0;
  /// The searched problems on which the budget left no time for a second kernel, and whether that is all of them.
  size_t unsearched = 0;
  bool tried_nothing = false;
  /// The units that the budget left no time for.
  std::vector<std::string> postponed;
  /// A budget with which each problem would get a few kernels.
  double ample_budget_seconds = 0;
  double starting_seconds = 0, confirming_seconds = 0, total_seconds = 0;
  /// The part of the statistics' waiting and running that was searching.
  double search_waiting_seconds = 0, search_running_seconds = 0;
};

/// Tunes one device and merges the results into `out`. After Interrupted, the same options resume.
Summary tune(const TuneOptions& options, const Observer& observer);

/// Asked of a worker, so that this process stays clear of the drivers.
std::vector<Device> list_devices(const Path& executable);

}  // namespace hone::tuner
