#pragma once

#include <span>

#include "tuner/task.hpp"

namespace hone::tuner {

/// Up to `limit` guesses and suggestions that are estimated to gain most over the `known` configurations, on tasks that
/// choose among the same ones. The most useful comes first.
std::vector<Config> favourites(const Device& device, std::span<Task* const> tasks, std::span<const Config> known,
                               size_t limit);

}  // namespace hone::tuner
