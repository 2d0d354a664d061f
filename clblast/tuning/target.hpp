#pragma once

#include "tuner/target.hpp"

namespace hone::tuner::clblast {

/// Tunes the installed CLBlast through its public routines.
const Target& target();

/// Defined only if CLBlast was found.
std::unique_ptr<Backend> make_backend(std::string_view device);

}  // namespace hone::tuner::clblast
