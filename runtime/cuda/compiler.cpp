#include "runtime/cuda/compiler.hpp"

#include <algorithm>
#include <memory>

#include "core/json.hpp"
#include "core/platform/surroundings.hpp"
#include "runtime/cuda/library.hpp"

namespace hone::cuda {
namespace {

std::vector<std::string> nvrtc_files() {
#ifdef _WIN32
  const std::array names = {"nvrtc64_130_0.dll", "nvrtc64_120_0.dll", "nvrtc64_112_0.dll"};
  const std::array folders = {"bin/x64", "bin"};
#else
  const std::array names = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"};
  const std::array folders = {"lib64", "lib"};
#endif
  std::vector<std::string> files(names.begin(), names.end());
  const Path named = path_in_environment("CUDA_PATH");
  for (const char* folder : folders) {
    for (const char* name : names) files.push_back(utf8((named.empty() ? "/usr/local/cuda" : named) / folder / name));
  }
  return files;
}

const Library& nvrtc() {
  static const Library library(nvrtc_files(), "nvrtcVersion",
                               "NVRTC was not found. Install the CUDA Toolkit, or name its folder in CUDA_PATH");
  return library;
}

template <typename... Arguments>
void ask_nvrtc(const char* name, Arguments... arguments) {
  if (const int status = nvrtc().call(name, arguments...); status != 0)
    throw Error("{} failed: {}", name, nvrtc().call<const char*>("nvrtcGetErrorString", status));
}

std::string text_from(const char* size_function, const char* text_function, void* program) {
  size_t size = 0;
  ask_nvrtc(size_function, program, &size);
  std::string text(size, '\0');
  ask_nvrtc(text_function, program, text.data());
  return text;
}

std::vector<std::string> options_for(const Device& device, std::string_view given) {
  std::vector<std::string> options;
  for (const std::string_view word : split(given)) options.emplace_back(word);
  const auto names_architecture = [](const std::string& option) {
    return option.starts_with("-arch") || option.starts_with("--gpu-architecture");
  };
  if (std::ranges::none_of(options, names_architecture))
    options.push_back("-arch=sm_" + join(split(device.identity.architecture, "SM."), ""));
  // The toolkit's headers, such as cuda_fp16.h.
  const Path headers = canonical(nvrtc().file()).parent_path().parent_path() / "include";
  for (const Path& folder : {headers, headers / "cccl"}) options.push_back("-I" + utf8(folder));
  return options;
}

Binary compile(const std::string& source, const std::vector<std::string>& options,
               const std::vector<std::string>& kernels) {
  void* program = nullptr;
  ask_nvrtc("nvrtcCreateProgram", &program, source.c_str(), "kernel.cu", 0, nullptr, nullptr);
  const std::shared_ptr<void> owner(program, [](void* owned) { nvrtc().call("nvrtcDestroyProgram", &owned); });
  for (const std::string& kernel : kernels) ask_nvrtc("nvrtcAddNameExpression", program, kernel.c_str());
  std::vector<const char*> pointers;
  std::ranges::transform(options, std::back_inserter(pointers), &std::string::c_str);
  if (nvrtc().call("nvrtcCompileProgram", program, static_cast<int>(pointers.size()), pointers.data()) != 0)
    throw Error("failed to build a kernel: {}",
                first_complaint(text_from("nvrtcGetProgramLogSize", "nvrtcGetProgramLog", program)));
  Binary binary{text_from("nvrtcGetCUBINSize", "nvrtcGetCUBIN", program)};
  // A virtual architecture, such as compute_80, leaves the rest to the driver.
  if (binary.code.empty()) binary.code = text_from("nvrtcGetPTXSize", "nvrtcGetPTX", program);
  for (const std::string& kernel : kernels) {
    const char* symbol = nullptr;
    ask_nvrtc("nvrtcGetLoweredName", program, kernel.c_str(), &symbol);
    binary.symbols[kernel] = symbol;
  }
  return binary;
}

}  // namespace

Binary compiled(const Device& device, std::string_view source, std::string_view options,
                const std::vector<std::string>& kernels, const DiskCache& cache) {
  const std::vector<std::string> all_options = options_for(device, options);
  const std::string key =
      formatted("{}\n{}\n{}\n{}", utf8(canonical(nvrtc().file())), join(all_options, " "), join(kernels, "\n"), source);
  if (const auto kept = cache.find(key)) {
    const size_t end = kept->find('\n');
    return {kept->substr(end + 1), parse_json(kept->substr(0, end)).get<decltype(Binary::symbols)>()};
  }
  Binary binary = compile(std::string(source), all_options, kernels);
  cache.keep(key, json_text(binary.symbols) + '\n' + binary.code);
  return binary;
}

}  // namespace hone::cuda
