#pragma once

#include "tuner/target.hpp"

namespace hone::tuner {

/// Makes a target from its name and its worker_briefing().
using TargetMaker = std::function<std::shared_ptr<const Target>(std::string_view, const Json&)>;

/// Answers the tuner's requests until the tuner is gone. Throws at once if no tuner started this process.
[[noreturn]] void serve_as_worker(const TargetMaker& make_target);

}  // namespace hone::tuner
