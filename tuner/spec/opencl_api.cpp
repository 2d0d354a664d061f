#include "kernels/spec/data.hpp"
#include "runtime/opencl/devices.hpp"
#include "tuner/spec/kernel_api.hpp"
#include "tuner/spec/signature.hpp"

namespace hone::spec {
namespace {

constexpr Source kOpenClComparison{R"(
kernel void differ(const global uint4* one, const global uint4* other, ulong count, global int* differs) {
  for (ulong i = get_global_id(0); i < count; i += get_global_size(0)) {
    if (any(one[i] != other[i])) *differs = 1;
  }
})"};
constexpr size_t kComparingItems = 1 << 18;

class OpenClBuffer final : public DeviceBuffer {
 public:
  OpenClBuffer(const Session& session, Programs& programs, const Layout& layout)
      : session_(session),
        programs_(programs),
        layout_(layout),
        whole_(hone::allocate(session.context, layout.bytes)) {}

  void write(std::span<const std::byte> bytes) override {
    check(session_.queue.enqueueWriteBuffer(whole_, CL_TRUE, 0, bytes.size(), bytes.data()), "write a buffer");
  }
  void read(std::span<std::byte> bytes) const override {
    check(session_.queue.enqueueReadBuffer(whole_, CL_TRUE, 0, bytes.size(), bytes.data()), "read a buffer");
  }
  void copy_from(const DeviceBuffer& other) override {
    check(session_.queue.enqueueCopyBuffer(whole_of(other), whole_, 0, 0, layout_.bytes), "copy a buffer");
  }

  [[nodiscard]] bool equals(const DeviceBuffer& other) const override {
    cl_int differs = 0;
    const cl::Buffer flag(session_.context, CL_MEM_COPY_HOST_PTR, sizeof differs, &differs);
    cl::Kernel kernel(*programs_.get({{kOpenClComparison}, ""}), "differ");
    kernel.setArg(0, whole_);
    kernel.setArg(1, whole_of(other));
    kernel.setArg(2, cl_ulong{layout_.bytes / sizeof(cl_uint4)});
    kernel.setArg(3, flag);
    // A CPU is quickest with one long loop.
    const bool is_cpu = (session_.device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0;
    check(session_.queue.enqueueNDRangeKernel(kernel, cl::NullRange, is_cpu ? 1 : kComparingItems), "compare buffers");
    check(session_.queue.enqueueReadBuffer(flag, CL_TRUE, 0, sizeof differs, &differs), "compare buffers");
    return differs == 0;
  }

  const cl::Buffer& part() {
    if (part_() != nullptr) return part_;
    const cl_buffer_region region{layout_.part_offset, layout_.part_bytes};
    cl_int status = CL_SUCCESS;
    part_ = whole_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    check(status, "create a sub-buffer");
    return part_;
  }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  static const cl::Buffer& whole_of(const DeviceBuffer& buffer) {
    return dynamic_cast<const OpenClBuffer&>(buffer).whole_;
  }

 private:
  const Session& session_;
  Programs& programs_;
  Layout layout_;
  cl::Buffer whole_, part_;
};

cl_image_format image_format(const KernelArgument& argument) {
  using enum ElementType;
  using Channels = std::pair<cl_channel_type, cl_channel_type>;
  static const std::map<ElementType, Channels> kPlainAndNormalized = {{f16, {CL_HALF_FLOAT, 0}},
                                                                      {f32, {CL_FLOAT, 0}},
                                                                      {i8, {CL_SIGNED_INT8, CL_SNORM_INT8}},
                                                                      {u8, {CL_UNSIGNED_INT8, CL_UNORM_INT8}},
                                                                      {i16, {CL_SIGNED_INT16, CL_SNORM_INT16}},
                                                                      {u16, {CL_UNSIGNED_INT16, CL_UNORM_INT16}},
                                                                      {i32, {CL_SIGNED_INT32, 0}},
                                                                      {u32, {CL_UNSIGNED_INT32, 0}}};
  const Channels& channels = kPlainAndNormalized.at(argument.type);
  const cl_channel_order order = argument.lanes == 1 ? CL_R : argument.lanes == 2 ? CL_RG : CL_RGBA;
  return {order, argument.image->is_normalized ? channels.second : channels.first};
}

// A copy of a buffer's part as an image.
class ImageCopy {
 public:
  ImageCopy(const Session& session, const KernelArgument& argument, const std::array<size_t, 3>& sides,
            const OpenClBuffer& source)
      : queue_(session.queue),
        whole_(OpenClBuffer::whole_of(source)),
        layout_(source.layout()),
        sides_(sides),
        is_written_(argument.access != Operand::Access::read) {
    constexpr std::array<cl_mem_object_type, 3> kKinds = {CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_OBJECT_IMAGE2D,
                                                          CL_MEM_OBJECT_IMAGE3D};
    const size_t dimensions = argument.image.value().sides.size();
    cl_image_desc description{};
    description.image_type = kKinds.at(dimensions - 1);
    std::tie(description.image_width, description.image_height, description.image_depth) = std::tuple_cat(sides);
    if (dimensions == 1) {
      storage_ = hone::allocate(session.context, layout_.part_bytes);
      check(queue_.enqueueCopyBuffer(whole_, storage_, layout_.part_offset, 0, layout_.part_bytes), "fill an image");
      description.buffer = storage_();
    }
    const cl_image_format format = image_format(argument);
    cl_int status = CL_SUCCESS;
    image_ =
        cl::Memory(clCreateImage(session.context(), CL_MEM_READ_WRITE, &format, &description, nullptr, &status), false);
    if (status != CL_SUCCESS) throw Error("the device has no image of the type and size of {}", excerpt(argument.name));
    if (dimensions > 1)
      check(clEnqueueCopyBufferToImage(queue_(), whole_(), image_(), layout_.part_offset, kOrigin.data(), sides_.data(),
                                       0, nullptr, nullptr),
            "fill an image");
  }

  [[nodiscard]] const cl::Memory& image() const { return image_; }

  void copy_back() const {
    if (!is_written_) return;
    check(storage_() != nullptr ? queue_.enqueueCopyBuffer(storage_, whole_, 0, layout_.part_offset, layout_.part_bytes)
                                : clEnqueueCopyImageToBuffer(queue_(), image_(), whole_(), kOrigin.data(),
                                                             sides_.data(), layout_.part_offset, 0, nullptr, nullptr),
          "read an image");
  }

 private:
  static constexpr std::array<size_t, 3> kOrigin = {};

  cl::CommandQueue queue_;
  cl::Buffer whole_, storage_;
  DeviceBuffer::Layout layout_;
  std::array<size_t, 3> sides_;
  bool is_written_;
  cl::Memory image_;
};

cl::Sampler sampler_of(const cl::Context& context, const Sampler& sampler) {
  constexpr std::array<cl_addressing_mode, 5> kModes = {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
                                                        CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT};
  cl_int status = CL_SUCCESS;
  cl::Sampler made(context, sampler.has_normalized_coordinates ? CL_TRUE : CL_FALSE,
                   kModes.at(static_cast<size_t>(sampler.addressing)),
                   sampler.is_linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
  check(status, "create a sampler");
  return made;
}

struct OpenClCall final : BoundCall {
  struct Step {
    cl::Kernel kernel;
    cl_uint dimensions;
    std::array<size_t, 3> global = {}, local = {};
  };

  void enqueue() override {
    for (const Step& step : steps)
      check(clEnqueueNDRangeKernel(queue(), step.kernel(), step.dimensions, nullptr, step.global.data(),
                                   step.local.data(), 0, nullptr, nullptr),
            "launch a kernel");
  }
  void collect() override {
    for (const auto& entry : images) entry.second.copy_back();
  }

  cl::CommandQueue queue;
  std::vector<Step> steps;
  /// By the argument's index.
  std::map<size_t, ImageCopy> images;
  std::map<size_t, cl::Sampler> samplers;
};

class OpenClApi final : public KernelApi {
 public:
  OpenClApi(const Spec& spec, std::string_view device, const DiskCache& cache)
      : spec_(spec),
        session_(find_device(device)),
        device_(describe(session_.device)),
        programs_(session_.context, session_.device, cache, kKeptSpecPrograms) {}

  [[nodiscard]] const Device& device() const override { return device_; }
  [[nodiscard]] bool is_healthy() const override { return session_.is_healthy(); }
  void finish() override { session_.finish(); }
  std::unique_ptr<DeviceBuffer> allocate(const DeviceBuffer::Layout& layout) override {
    return std::make_unique<OpenClBuffer>(session_, programs_, layout);
  }

  // A builder has no further use for a program.
  void build(const Program& program, const Invocation& invocation) override {
    Programs(session_.context, session_.device, programs_.cache()).get(source_of(program, invocation));
  }

  int64_t local_bytes(const Program& program, const Invocation& invocation) override {
    cl_ulong most = 0;
    for (const KernelLaunch& launch : program.launches) {
      const cl::Kernel kernel = kernel_of(programs_, source_of(program, invocation), launch.kernel);
      most = std::max(most, kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(session_.device));
    }
    return static_cast<int64_t>(most);
  }

  std::unique_ptr<BoundCall> bind(const Program& program, const Invocation& invocation, const Problem& problem,
                                  std::span<DeviceBuffer* const> buffers) override {
    const ProgramSource source = source_of(program, invocation);
    check_signatures(programs_, spec_, program, source);
    auto call = std::make_unique<OpenClCall>();
    call->queue = session_.queue;
    for (size_t i = 0; i < buffers.size(); ++i) {
      const KernelArgument& argument = spec_.arguments[i];
      if (argument.image)
        call->images.try_emplace(i, session_, argument, image_sides(spec_, *argument.image, problem),
                                 dynamic_cast<OpenClBuffer&>(*buffers[i]));
      if (argument.memory == KernelArgument::Memory::sampler)
        call->samplers[i] = sampler_of(session_.context, argument.sampler);
    }
    for (const KernelLaunch& launch : program.launches) {
      const auto& [groups, group_size] = invocation.grids[call->steps.size()];
      OpenClCall::Step step{kernel_of(programs_, source, launch.kernel),
                            static_cast<cl_uint>(std::max(groups.dimensions(), group_size.dimensions()))};
      for (size_t i = 0; i < step.local.size(); ++i) {
        step.local.at(i) = group_size.along.at(i);
        step.global.at(i) = step.local.at(i) * groups.along.at(i);
      }
      for (cl_uint place = 0; const size_t argument : launch.arguments)
        check(pass(step.kernel, place++, argument, invocation, *call, buffers[argument]), "set a kernel's argument");
      call->steps.push_back(std::move(step));
    }
    return call;
  }

 private:
  static ProgramSource source_of(const Program& program, const Invocation& invocation) {
    return {{Source(program.source)}, invocation.options};
  }

  cl_int pass(cl::Kernel& kernel, cl_uint place, size_t argument, const Invocation& invocation, const OpenClCall& call,
              DeviceBuffer* buffer) const {
    if (call.images.contains(argument)) return kernel.setArg(place, call.images.at(argument).image());
    if (call.samplers.contains(argument)) return kernel.setArg(place, call.samplers.at(argument));
    if (buffer != nullptr) return kernel.setArg(place, dynamic_cast<OpenClBuffer&>(*buffer).part());
    if (spec_.arguments[argument].memory == KernelArgument::Memory::local)
      return kernel.setArg(place, static_cast<size_t>(invocation.arguments[argument]), nullptr);
    const std::string bytes = scalar_bytes(spec_, invocation, argument);
    return kernel.setArg(place, bytes.size(), bytes.data());
  }

  const Spec& spec_;
  Session session_;
  Device device_;
  Programs programs_;
};

}  // namespace

std::unique_ptr<KernelApi> opencl_api(const Spec& spec, std::string_view device, const DiskCache& cache) {
  return std::make_unique<OpenClApi>(spec, device, cache);
}

}  // namespace hone::spec
