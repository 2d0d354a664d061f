#pragma once

#include "database/external_library.hpp"

namespace hone {

/// Reads CLBlast's tuner files, its database.json and its headers.
const ExternalLibrary& clblast_library();

}  // namespace hone
