// --spec, which makes a command work on a user's own kernel instead of Hone's.
#pragma once

#include "cli/command.hpp"
#include "database/selector.hpp"
#include "tuner/spec/target.hpp"
#include "tuner/workload/workload.hpp"

namespace hone::cli {

inline constexpr Option kSpecOption{"--spec", "FILE", "Your own kernel, described in T1"};
inline constexpr Option kUncheckedOption{
    "--unchecked", "", "As if the spec were Unchecked: its outputs are not compared", Option::Kind::flag, "Specs"};
inline constexpr Option kSizeOption{"--size", "NAME=N", "The spec's sizes, as in nx=1024,4096 ny=512",
                                    Option::Kind::words};

/// Null without --spec. Prints the spec's notes.
std::unique_ptr<spec::SpecTarget> spec_from(const Arguments& arguments);

/// Hone's own, and the spec's if there is one. It may have the name of one of the others.
std::vector<Family> families_with(const spec::SpecTarget* target);

/// From --size, files and suites, or else the one of the default sizes.
std::vector<workload::Item> spec_problems(const Arguments& arguments, const spec::SpecTarget& target);
/// The same, after checking that each can be run.
std::vector<workload::Item> runnable_spec_problems(const Arguments& arguments, const spec::SpecTarget& target);

/// Those of the spec in its present version. Notes any that are stale.
Database current_results(const Path& folder, const spec::SpecTarget& target);
/// The user's database, under --db.
Selector spec_selector(const Arguments& arguments, const spec::SpecTarget& target);

}  // namespace hone::cli
