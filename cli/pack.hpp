// Results as one zip file, to post.
#pragma once

#include <functional>

#include "core/platform/path.hpp"
#include "database/results.hpp"

namespace hone::cli {

/// Throws if this Hone makes no archives, or if the file is there and is not an earlier pack.
void require_packable(const Path& archive);

/// Packs the folder's results that `is_offered` accepts, which may see them without their problems, and names the
/// families that it leaves out. Of a failure only the kind goes in, as a compiler's message quotes source and paths.
void pack(const Path& folder, const Path& archive, const std::function<bool(const Results&)>& is_offered);

}  // namespace hone::cli
