// The commands that a spec names.
#pragma once

#include "core/device.hpp"
#include "kernels/spec/spec.hpp"

namespace hone::spec {

/// In braces, it stands for the folder that a configuration is built in.
inline constexpr const char* kBuildFolderName = "build";

/// With the scope's values in place of the names in braces. A value never becomes more than one word.
Words filled_words(const Spec& spec, const Words& words, const Scope& scope, const Path& build_folder = {});

/// Whether any of the words has this name in braces.
bool mentions(const Words& words, std::string_view name);

/// A device of which only the name is known, with what any device of the spec's language has.
Device unseen_device(const Spec& spec, const Identity& identity);

}  // namespace hone::spec
