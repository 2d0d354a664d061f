#pragma once

#include "codegen/emit.hpp"

namespace hone::codegen {

/// CLBlast's <family>/<family>_<precision>.hpp for each of its families that has results.
Output clblast_headers(const Store& store, const FamilyFilter& wanted = {});

/// The headers of a CLBlast checkout that gain or change rows, by their path within it.
Output clblast_tree_update(const Store& store, const Path& tree, const FamilyFilter& wanted = {});

/// Files as CLBlast's tuners write them, for its database.py, from the times that have at least this standing.
Output clblast_json(const Database& database, Standing least = Standing::timed);

}  // namespace hone::codegen
