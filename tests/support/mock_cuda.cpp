// Stands in for CUDA's driver and for NVRTC. It compiles a kernel with the host's compiler, and runs its threads one
// after another. A program from the real NVRTC loads too, and then does nothing.
#include <dlfcn.h>
#include <link.h>

#include <array>
#include <cstring>
#include <map>
#include <vector>

#include "core/platform/files.hpp"
#include "core/platform/random_name.hpp"
#include "core/text.hpp"

#define EXPORTED extern "C" __attribute__((visibility("default")))

namespace {

using namespace hone;

constexpr int kInvalidValue = 1, kOutOfMemory = 2, kNotFound = 500, kCompilationFailed = 6;
constexpr unsigned kUsualSharedBytes = 48 << 10;
constexpr std::string_view kPrelude = R"(
#define __global__
#define __device__
#define __constant__
#define __shared__
struct Dim { unsigned x, y, z; };
static Dim threadIdx, blockIdx, blockDim, gridDim;
static unsigned dynamicSharedBytes;
template <unsigned long... I> struct Places {
  template <class... A> static void call(void (*kernel)(A...), void** values) { kernel(*(A*)values[I]...); }
};
template <class... A> unsigned long enter(void (*kernel)(A...), const unsigned* grid, void** values, unsigned long asked) {
  const unsigned long sizes[] = {sizeof(A)..., 0};
  if (!grid) return sizes[asked];
  gridDim = {grid[0], grid[1], grid[2]}, blockDim = {grid[3], grid[4], grid[5]}, dynamicSharedBytes = grid[6];
  for (blockIdx.y = 0; blockIdx.y < gridDim.y; ++blockIdx.y) for (blockIdx.x = 0; blockIdx.x < gridDim.x; ++blockIdx.x)
    for (threadIdx.x = 0; threadIdx.x < blockDim.x; ++threadIdx.x) Places<__integer_pack(sizeof...(A))...>::call(kernel, values);
  return 0;
}
)";

struct MockProgram {
  std::string source, log, library;
  std::map<std::string, std::string> symbols;
};

struct MockKernel {
  /// Without a grid, it gives the size of a parameter.
  size_t (*enter)(const unsigned* grid, void** values, size_t asked);
  unsigned most_shared_bytes = kUsualSharedBytes;
};

struct MockModule {
  void* library;
  std::map<std::string, MockKernel> kernels = {};
};

int give_text(const std::string& text, char* place) {
  std::memcpy(place, text.c_str(), text.size() + 1);
  return 0;
}

template <typename Value>
int give(Value value, Value* place) {
  *place = value;
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, cppcoreguidelines-owning-memory, cppcoreguidelines-no-malloc)
EXPORTED int nvrtcVersion() { return 0; }
EXPORTED int nvrtcCreateProgram(MockProgram** program, const char* source) {
  return give(new MockProgram{source}, program);
}
EXPORTED int nvrtcDestroyProgram(MockProgram** program) {
  delete *program;
  return 0;
}
EXPORTED int nvrtcAddNameExpression(MockProgram* program, const char* name) {
  const std::string& symbol = program->symbols[name] = formatted("entry{}", program->symbols.size());
  program->source += formatted(
      "\nextern \"C\" unsigned long {}(const unsigned* mock_grid, void** mock_values, unsigned long mock_asked) "
      "{{ return enter({}, mock_grid, mock_values, mock_asked); }}",
      symbol, name);
  return 0;
}
EXPORTED int nvrtcCompileProgram(MockProgram* program, int count, const char* const* options) {
  const std::string stem = utf8(std::filesystem::absolute("mock-" + random_name()));
  write_file(stem + ".cpp", std::string(kPrelude) + program->source);
  std::string command = formatted("g++ -O1 -shared -fPIC -nostdlib '{0}.cpp' -o '{0}.so' 2>'{0}.log'", stem);
  for (const std::string_view option : std::span(options, count))
    command += option.starts_with("-D") ? formatted(" '{}'", option) : "";
  const int status = std::system(command.c_str());  // NOLINT(cert-env33-c)
  program->log = read_file(stem + ".log");
  program->library = stem + ".so";
  return status == 0 ? 0 : kCompilationFailed;
}
EXPORTED int nvrtcGetProgramLogSize(MockProgram* program, size_t* size) { return give(program->log.size() + 1, size); }
EXPORTED int nvrtcGetProgramLog(MockProgram* program, char* log) { return give_text(program->log, log); }
EXPORTED int nvrtcGetCUBINSize(MockProgram* program, size_t* size) { return give(program->library.size() + 1, size); }
EXPORTED int nvrtcGetCUBIN(MockProgram* program, char* code) { return give_text(program->library, code); }
EXPORTED int nvrtcGetLoweredName(MockProgram* program, const char* name, const char** symbol) {
  return give(program->symbols.at(name).c_str(), symbol);
}

EXPORTED int cuInit() { return 0; }
EXPORTED int cuGetErrorName() { return kInvalidValue; }
// The real NVRTC asks any driver for this.
EXPORTED int cuGetExportTable() { return kInvalidValue; }
EXPORTED int cuDriverGetVersion(int* version) { return give(13'000, version); }
EXPORTED int cuDeviceGetCount(int* count) { return give(1, count); }
EXPORTED int cuDeviceGet(int* device) { return give(0, device); }
EXPORTED int cuDeviceGetName(char* name) { return give_text("NVIDIA Mock", name); }
EXPORTED int cuDeviceTotalMem_v2(size_t* bytes) { return give(size_t{8} << 30U, bytes); }
EXPORTED int cuDeviceGetAttribute(int* value, int attribute) {
  static const std::map<int, int> kValues = {{1, 1024},     {10, 32}, {13, 1'000'000}, {16, 4},        {17, 0},
                                             {38, 1 << 20}, {75, 9},  {76, 0},         {97, 100 << 10}};
  return give(kValues.at(attribute), value);
}
EXPORTED int cuDevicePrimaryCtxRetain() { return 0; }
EXPORTED int cuCtxSetCurrent() { return 0; }
EXPORTED int cuCtxSynchronize() { return 0; }

EXPORTED int cuMemAlloc_v2(void** address, size_t bytes) {
  *address = std::malloc(bytes);
  return *address != nullptr ? 0 : kOutOfMemory;
}
EXPORTED int cuMemFree_v2(void* address) {
  std::free(address);
  return 0;
}
EXPORTED int cuMemcpyDtoD_v2(void* target, const void* source, size_t bytes) {
  std::memcpy(target, source, bytes);
  return 0;
}
EXPORTED int cuMemcpyHtoD_v2(void* target, const void* source, size_t bytes) {
  return cuMemcpyDtoD_v2(target, source, bytes);
}
EXPORTED int cuMemcpyDtoH_v2(void* target, const void* source, size_t bytes) {
  return cuMemcpyDtoD_v2(target, source, bytes);
}

EXPORTED int cuModuleLoadData(MockModule** module, const char* code) {
  if (*code != '/' && !std::string_view(code).starts_with("\177ELF")) return kInvalidValue;
  return give(new MockModule{*code == '/' ? ::dlopen(code, RTLD_NOW) : nullptr}, module);
}
EXPORTED int cuModuleUnload(MockModule* module) {
  delete module;
  return 0;
}
EXPORTED int cuModuleGetFunction(MockKernel** kernel, MockModule* module, const char* symbol) {
  void* entry = module->library != nullptr ? ::dlsym(module->library, symbol) : nullptr;
  const MockKernel found{reinterpret_cast<decltype(MockKernel::enter)>(entry)};
  return give(&module->kernels.try_emplace(symbol, found).first->second, kernel);
}
EXPORTED int cuModuleGetGlobal_v2(void** address, size_t* bytes, MockModule* module, const char* name) {
  *address = module->library != nullptr ? ::dlsym(module->library, name) : nullptr;
  Dl_info place{};
  ElfW(Sym)* symbol = nullptr;
  if (*address == nullptr || ::dladdr1(*address, &place, reinterpret_cast<void**>(&symbol), RTLD_DL_SYMENT) == 0)
    return kNotFound;
  return give(size_t{symbol->st_size}, bytes);
}
EXPORTED int cuFuncGetAttribute(int* value) { return give(0, value); }
EXPORTED int cuFuncSetAttribute(MockKernel* kernel, int /*attribute*/, unsigned bytes) {
  return give(bytes, &kernel->most_shared_bytes);
}
EXPORTED int cuFuncGetParamInfo(MockKernel* kernel, size_t index, size_t* /*offset*/, size_t* size) {
  // The kernels for the real NVRTC take one pointer.
  *size = kernel->enter != nullptr ? kernel->enter(nullptr, nullptr, index) : index == 0 ? sizeof(void*) : 0;
  return *size > 0 ? 0 : kInvalidValue;
}
EXPORTED int cuLaunchKernel(MockKernel* kernel, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                            unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
                            void* /*stream*/, void** values) {
  if (shared_bytes > kernel->most_shared_bytes) return kInvalidValue;
  const std::array grid = {blocks_x, blocks_y, blocks_z, threads_x, threads_y, threads_z, shared_bytes};
  if (kernel->enter != nullptr) kernel->enter(grid.data(), values, 0);
  return 0;
}
// NOLINTEND(readability-identifier-naming, cppcoreguidelines-owning-memory, cppcoreguidelines-no-malloc)
