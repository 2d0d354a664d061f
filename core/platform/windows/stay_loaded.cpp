// Drivers call back into the library when a buffer is released, so FreeLibrary must not unload it.
#include <windows.h>

extern "C" BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, void* /*reserved*/) {
  HMODULE pinned = nullptr;
  if (reason == DLL_PROCESS_ATTACH)
    ::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                         reinterpret_cast<const wchar_t*>(library), &pinned);
  return TRUE;
}
