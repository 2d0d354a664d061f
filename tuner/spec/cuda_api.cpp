#include <deque>
#include "runtime/cuda/compiler.hpp"
#include "runtime/cuda/driver.hpp"
#include "tuner/spec/kernel_api.hpp"
#include "tuner/workers/backend.hpp"

namespace hone::spec {
namespace {

constexpr std::string_view kCudaComparison = R"(
__global__ void differ(const unsigned long long* one, const unsigned long long* other, unsigned long long count,
                       int* differs) {
  for (unsigned long long i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    if (one[i] != other[i]) *differs = 1;
  }
})";
constexpr int64_t kComparingBlocks = 2048, kComparingThreads = 256;

struct LoadedProgram {
  explicit LoadedProgram(const cuda::Binary& binary) : module(binary.code), symbols(binary.symbols) {}

  [[nodiscard]] cuda::Kernel kernel(const std::string& name) const { return module.kernel(symbols.at(name)); }

  cuda::Module module;
  std::map<std::string, std::string> symbols;
};

// The programs of one device, whose context it creates at need: a builder has no use for one.
class CudaPrograms {
 public:
  CudaPrograms(std::string_view selector, DiskCache cache) : cache_(std::move(cache)) {
    const std::vector<Device> devices = cuda::all_devices();
    index_ = choose_device(devices, selector);
    device_ = devices[index_];
  }

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] bool has_context() const { return has_context_; }
  void provide_context() {
    if (!has_context_) cuda::use_device(index_);
    has_context_ = true;
  }

  [[nodiscard]] cuda::Binary compiled(std::string_view source, const std::string& options,
                                      const std::vector<std::string>& kernels) const {
    return cuda::compiled(device_, source, options, kernels, cache_);
  }

  std::shared_ptr<const LoadedProgram> loaded(std::string_view source, const std::string& options,
                                              const std::vector<std::string>& kernels) {
    provide_context();
    if (loaded_.size() >= kKeptSpecPrograms) loaded_.clear();
    std::shared_ptr<const LoadedProgram>& program = loaded_[{source.data(), options}];
    if (!program) program = std::make_shared<LoadedProgram>(compiled(source, options, kernels));
    return program;
  }

 private:
  DiskCache cache_;
  size_t index_ = 0;
  Device device_;
  bool has_context_ = false;
  /// Each source stays where it is.
  std::map<std::pair<const char*, std::string>, std::shared_ptr<const LoadedProgram>> loaded_;
};

class CudaBuffer final : public DeviceBuffer {
 public:
  CudaBuffer(CudaPrograms& programs, const Layout& layout)
      : programs_(programs), layout_(layout), whole_(layout.bytes) {}

  void write(std::span<const std::byte> bytes) override { whole_.write(bytes); }
  void read(std::span<std::byte> bytes) const override { whole_.read(bytes); }
  void copy_from(const DeviceBuffer& other) override { cuda::copy(address_of(other), whole_.address(), layout_.bytes); }

  [[nodiscard]] bool equals(const DeviceBuffer& other) const override {
    std::array<int, 1> differs = {0};
    const cuda::Buffer flag(sizeof differs);
    flag.write(std::as_bytes(std::span(differs)));
    std::array<uint64_t, 4> values = {whole_.address(), address_of(other), layout_.bytes / sizeof(uint64_t),
                                      flag.address()};
    std::array<void*, 4> parameters{};
    std::ranges::transform(values, parameters.begin(), [](uint64_t& value) { return &value; });
    programs_.loaded(kCudaComparison, "", {"differ"})
        ->kernel("differ")
        .launch(kComparingBlocks, kComparingThreads, 0, parameters.data());
    flag.read(std::as_writable_bytes(std::span(differs)));
    return differs[0] == 0;
  }

  [[nodiscard]] cuda::Module::Symbol part() const {
    return {whole_.address() + layout_.part_offset, layout_.part_bytes};
  }

 private:
  static cuda::Address address_of(const DeviceBuffer& buffer) {
    return dynamic_cast<const CudaBuffer&>(buffer).whole_.address();
  }

  CudaPrograms& programs_;
  Layout layout_;
  cuda::Buffer whole_;
};

struct CudaCall final : BoundCall {
  struct Step {
    cuda::Kernel kernel;
    Invocation::Grid grid;
    int64_t shared_bytes = 0;
    std::vector<std::string> values = {};
    std::vector<void*> parameters = {};
  };

  void enqueue() override {
    for (Step& step : steps)
      step.kernel.launch(step.grid.groups, step.grid.group_size, step.shared_bytes, step.parameters.data());
  }

  std::shared_ptr<const LoadedProgram> program;
  std::deque<Step> steps;
};

// CUDA tells only the sizes.
void check_parameters(const CudaCall::Step& step, const std::string& kernel, std::span<const std::string_view> names) {
  const auto sizes = step.kernel.parameter_sizes();
  if (!sizes) return;
  if (sizes->size() != names.size())
    throw Error("{} needs {}, and {} {} given", kernel, counted(sizes->size(), "argument"), names.size(),
                names.size() == 1 ? "is" : "are");
  for (size_t i = 0; i < names.size(); ++i) {
    if ((*sizes)[i] != step.values[i].size())
      throw Error("{} does not suit {}: the kernel declares {}, and the spec's has {}", excerpt(names[i]), kernel,
                  counted((*sizes)[i], "byte"), step.values[i].size());
  }
}

void fill_variable(const cuda::Module& module, const KernelArgument& argument, const cuda::Module::Symbol& data) {
  const auto variable = module.variable(argument.name);
  if (!variable && argument.symbol == KernelArgument::Symbol::also) return;
  if (!variable) throw Error("the program has no __constant__ or __device__ variable {}", excerpt(argument.name));
  if (variable->bytes < data.bytes)
    throw Error("the variable {} has {}, and the spec's has {}", argument.name, counted(variable->bytes, "byte"),
                data.bytes);
  cuda::copy(data.address, variable->address, data.bytes);
}

class CudaApi final : public KernelApi {
 public:
  CudaApi(const Spec& spec, std::string_view device, const DiskCache& cache) : spec_(spec), programs_(device, cache) {}

  [[nodiscard]] const Device& device() const override { return programs_.device(); }
  [[nodiscard]] bool is_healthy() const override try {
    if (programs_.has_context()) cuda::finish();
    return true;
  } catch (const cuda::DriverError&) {
    return false;
  }
  void finish() override { cuda::finish(); }

  std::unique_ptr<DeviceBuffer> allocate(const DeviceBuffer::Layout& layout) override try {
    programs_.provide_context();
    return std::make_unique<CudaBuffer>(programs_, layout);
  } catch (const cuda::DriverError& failure) {
    if (failure.is_out_of_memory()) throw tuner::OutOfMemory(failure.what());
    throw;
  }

  void build(const Program& program, const Invocation& invocation) override {
    static_cast<void>(programs_.compiled(program.source, invocation.options, kernels_of(program)));
  }

  int64_t local_bytes(const Program& program, const Invocation& invocation) override {
    const auto loaded = programs_.loaded(program.source, invocation.options, kernels_of(program));
    int64_t most = 0;
    for (const KernelLaunch& launch : program.launches)
      most = std::max(most, loaded->kernel(launch.kernel).static_shared_bytes());
    return most;
  }

  std::unique_ptr<BoundCall> bind(const Program& program, const Invocation& invocation, const Problem& /*problem*/,
                                  std::span<DeviceBuffer* const> buffers) override {
    auto call = std::make_unique<CudaCall>();
    call->program = programs_.loaded(program.source, invocation.options, kernels_of(program));
    std::map<std::string, int64_t> most_shared;
    for (const KernelLaunch& launch : program.launches) {
      CudaCall::Step step{call->program->kernel(launch.kernel), invocation.grids[call->steps.size()]};
      pass_arguments(call->steps.emplace_back(std::move(step)), launch, invocation, buffers);
      int64_t& most = most_shared[launch.kernel];
      most = std::max(most, call->steps.back().shared_bytes);
      if (most > 0) call->steps.back().kernel.allow_shared_bytes(most);
    }
    for (size_t i = 0; i < buffers.size(); ++i) {
      // A reference in a file of its own may do without the variable.
      const bool is_due = &program == &spec_.tuned || contains(program.source, spec_.arguments[i].name);
      if (spec_.arguments[i].symbol != KernelArgument::Symbol::no && is_due)
        fill_variable(call->program->module, spec_.arguments[i], dynamic_cast<CudaBuffer&>(*buffers[i]).part());
    }
    return call;
  }

 private:
  static std::vector<std::string> kernels_of(const Program& program) {
    std::set<std::string> names;
    for (const KernelLaunch& launch : program.launches) names.insert(launch.kernel);
    return {names.begin(), names.end()};
  }

  void pass_arguments(CudaCall::Step& step, const KernelLaunch& launch, const Invocation& invocation,
                      std::span<DeviceBuffer* const> buffers) const {
    std::vector<std::string_view> names;
    for (const size_t index : launch.arguments) {
      const KernelArgument& argument = spec_.arguments[index];
      if (argument.memory == KernelArgument::Memory::local) {
        step.shared_bytes += static_cast<int64_t>(invocation.arguments[index]);
      } else if (argument.memory == KernelArgument::Memory::scalar) {
        step.values.push_back(scalar_bytes(spec_, invocation, index));
      } else if (argument.symbol != KernelArgument::Symbol::only) {
        const cuda::Address address = dynamic_cast<CudaBuffer&>(*buffers[index]).part().address;
        step.values.emplace_back(reinterpret_cast<const char*>(&address), sizeof address);
      }
      names.resize(step.values.size(), argument.name);
    }
    for (std::string& value : step.values) step.parameters.push_back(value.data());
    check_parameters(step, launch.kernel, names);
  }

  const Spec& spec_;
  CudaPrograms programs_;
};

}  // namespace

std::unique_ptr<KernelApi> cuda_api(const Spec& spec, std::string_view device, const DiskCache& cache) {
  return std::make_unique<CudaApi>(spec, device, cache);
}

}  // namespace hone::spec
