#pragma once

#include "tuner/target.hpp"

namespace hone::tuner {

/// Answers the tuner's requests until the tuner is gone. Throws at once if no tuner started this process.
[[noreturn]] void serve_as_worker(std::span<const Target* const> targets);

}  // namespace hone::tuner
