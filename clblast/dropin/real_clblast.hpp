#pragma once

namespace hone::dropin {

/// Null unless the program has loaded the real CLBlast, in any way. Under CLBlast's own name there is none.
void* find_in_clblast(const char* mangled_name);

}  // namespace hone::dropin
