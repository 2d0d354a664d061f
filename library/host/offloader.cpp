#include "library/host/offloader.hpp"

#include "library/submission.hpp"
#include "runtime/opencl/devices.hpp"

namespace hone::host {
namespace {

constexpr int64_t kMebibyte = int64_t{1} << 20U;
// 2048 x 2048 in f64, which fills a large GPU.
constexpr int64_t kTileBytes = 32 * kMebibyte;
constexpr int64_t kChunkBytes = 16 * kMebibyte, kIdlePinnedBytes = 256 * kMebibyte, kMostKeptBytes = 2048 * kMebibyte;
// One is being filled or emptied by the host, one is on the bus, and one waits or is being computed.
constexpr size_t kUnderWay = 3;
// The pieces under way, their scratch memory and what is kept then take less than the device has.
constexpr int64_t kOperandsInMemory = 24, kKeptInMemory = 8;
// Drivers share memory only from the start of a page, and in whole cache lines.
constexpr int64_t kPageBytes = 4096, kCacheLineBytes = 64;

cl::CommandQueue another_queue(const Session& session) {
  cl_int status = CL_SUCCESS;
  cl::CommandQueue queue(session.context, session.device, 0, &status);
  check(status, "create a queue");
  return queue;
}

void await(const cl::Event& event) { check(event.wait(), "finish a call's work"); }

}  // namespace

OffloadLimits OffloadLimits::of(const cl::Device& handle) {
  const Device device = describe(handle);
  cl_bool is_unified = CL_FALSE;
  handle.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &is_unified);
  const bool shares_memory = is_unified != CL_FALSE;
  // Half of a buffer leaves room for padding.
  const int64_t operand = std::min(device.max_buffer_bytes / 2, device.global_bytes / kOperandsInMemory);
  return {{shares_memory ? operand : std::min(kTileBytes, operand), operand},
          device.max_buffer_bytes,
          std::min(kMostKeptBytes, device.global_bytes / kKeptInMemory),
          shares_memory};
}

Offloader::Offloader(Engine& engine, const cl::Device& handle, const OffloadLimits& limits)
    : engine_(engine),
      limits_(limits),
      session_(handle),
      uploading_(another_queue(session_)),
      downloading_(another_queue(session_)),
      on_device_(session_.queue, Memory::Where::device, limits.kept_bytes),
      pinned_(another_queue(session_), Memory::Where::pinned_on_host, kIdlePinnedBytes) {}

OffloadOutcome Offloader::run(std::span<const HostCall> calls) {
  OffloadOutcome outcome;
  landed_ = 0;
  try {
    for (const HostCall& call : calls) start(call);
    while (!flights_.empty()) land_oldest();
  } catch (const std::exception& failure) {
    const auto* refusal = dynamic_cast<const OpenClError*>(&failure);
    const auto* status = dynamic_cast<const StatusError*>(&failure);
    outcome.failure = failure.what();
    outcome.is_broken = refusal != nullptr ? !refusal->is_out_of_memory()
                                           : status != nullptr && (status->status() == HONE_OPENCL_ERROR ||
                                                                   status->status() == HONE_BAD_DATABASE);
    abandon();
  }
  // The program may change its inputs before the next call.
  inputs_.clear();
  chunks_.clear();
  for (MemoryPool* pool : {&on_device_, &pinned_}) {
    if (!outcome.failure.empty()) pool->free_idle();
    pool->trim();
  }
  outcome.finished = landed_;
  return outcome;
}

void Offloader::start(const HostCall& call) {
  while (flights_.size() >= (limits_.shares_memory ? 1 : kUnderWay)) land_oldest();
  Flight flight;
  Places places;
  for (const Block& block : call.blocks()) {
    land_writers_of(block);
    const int64_t step = call.operands.at(flight.operands.size()).step;
    Place& place = places.at(flight.operands.size());
    const Resident& resident = flight.operands.emplace_back(can_share(block)     ? shared(block)
                                                            : block.is_written() ? uploaded(block)
                                                                                 : cached(block));
    const int64_t packed_step =
        block.parameter.kind == Kind::matrix ? PackedBlock(block).ld() : std::clamp<int64_t>(step, -1, 1);
    place = {{resident.buffer(), resident.offset}, resident.memory ? packed_step : step};
    flight.events.insert(flight.events.end(), resident.uploads.begin(), resident.uploads.end());
  }
  Flight& started = flights_.emplace_back(std::move(flight));
  cl::Event computed;
  // The kernels of one queue run in order, so only a barrier has to wait.
  if (!started.events.empty()) check(session_.queue.enqueueBarrierWithWaitList(&started.events), "wait for a transfer");
  Submission(engine_, session_.queue(), call.precision)
      .run([&](Call& work) { call.routine->enqueue(work, call, places); }, &computed());
  check(session_.queue.flush(), "flush a queue");
  started.events.push_back(computed);
  for (Resident& operand : started.operands) {
    if (operand.block.is_written() && operand.block.elements() > 0) download(operand, started, computed);
  }
  check(downloading_.flush(), "flush a queue");
}

bool Offloader::can_share(const Block& block) const {
  const Footprint& shape = block.footprint;
  // The driver or the engine may work on a copy and write it all back, but the gaps may belong to another thread.
  const bool has_gaps = shape.extent() != block.elements() || std::min(shape.above, shape.below) < shape.rows;
  return limits_.shares_memory && block.elements() > 0 && !(block.is_written() && has_gaps) &&
         reinterpret_cast<uintptr_t>(block.data) % block.element_bytes == 0 &&
         block.span_bytes() + kPageBytes + kCacheLineBytes <= limits_.largest_buffer;
}

Offloader::Resident Offloader::shared(const Block& block) {
  const auto lead = static_cast<int64_t>(reinterpret_cast<uintptr_t>(block.data) % kPageBytes);
  cl_int status = CL_SUCCESS;
  Resident resident{.block = block, .offset = lead / block.element_bytes};
  resident.buffer =
      cl::Buffer(session_.context, CL_MEM_USE_HOST_PTR | (block.is_written() ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY),
                 round_up(lead + block.span_bytes(), kCacheLineBytes), block.data - lead, &status);
  check(status, "share the host's memory");
  if (block.is_written() && block.is_read) {
    const PackedBlock old(block);
    resident.landing = pinned_.take(old.bytes());
    old.gather(0, old.bytes(), resident.landing->address());
  }
  return resident;
}

Offloader::Resident Offloader::uploaded(const Block& block) {
  const PackedBlock packed(block);
  Resident resident{block, on_device_.take(packed.bytes())};
  resident.buffer = resident.memory->buffer();
  for (int64_t first = 0; block.is_read && block.elements() > 0 && first < packed.bytes(); first += kChunkBytes) {
    for (; chunks_.size() >= kUnderWay; chunks_.pop_front()) await(chunks_.front().second);
    const int64_t count = std::min(kChunkBytes, packed.bytes() - first);
    const std::shared_ptr<Memory> chunk = pinned_.take(count);
    packed.gather(first, count, chunk->address());
    cl::Event& event = resident.uploads.emplace_back();
    check(uploading_.enqueueWriteBuffer(resident.buffer, CL_FALSE, first, count, chunk->address(), nullptr, &event),
          "write a buffer");
    chunks_.emplace_back(chunk, event);
    check(uploading_.flush(), "flush a queue");
  }
  return resident;
}

Offloader::Resident Offloader::cached(const Block& block) {
  const auto known = std::ranges::find_if(inputs_, [&](const Resident& input) {
    return input.block.region() == block.region() && input.block.parameter.kind == block.parameter.kind;
  });
  if (known != inputs_.end()) {
    std::rotate(known, known + 1, inputs_.end());
    return inputs_.back();
  }
  int64_t bytes = PackedBlock(block).bytes();
  for (const Resident& input : inputs_) bytes += input.memory->bytes();
  for (; bytes > limits_.kept_bytes && !inputs_.empty(); inputs_.pop_front()) bytes -= inputs_.front().memory->bytes();
  return inputs_.emplace_back(uploaded(block));
}

void Offloader::download(Resident& result, Flight& flight, const cl::Event& computed) {
  const std::vector<cl::Event> after = {computed};
  cl::Event event;
  cl_int status = CL_SUCCESS;
  if (result.memory) {
    const int64_t bytes = PackedBlock(result.block).bytes();
    result.landing = pinned_.take(bytes);
    status =
        downloading_.enqueueReadBuffer(result.buffer, CL_FALSE, 0, bytes, result.landing->address(), &after, &event);
  } else {
    // Only mapping promises that the host sees what the device wrote.
    void* mapped =
        downloading_.enqueueMapBuffer(result.buffer, CL_FALSE, CL_MAP_READ, result.offset * result.block.element_bytes,
                                      result.block.span_bytes(), &after, nullptr, &status);
    if (status == CL_SUCCESS) status = downloading_.enqueueUnmapMemObject(result.buffer, mapped, nullptr, &event);
  }
  check(status, "read a buffer");
  flight.events.push_back(event);
}

void Offloader::land_writers_of(const Block& block) {
  const auto writes_it = [&](const Flight& flight) {
    return std::ranges::any_of(flight.operands, [&](const Resident& operand) {
      return operand.block.is_written() && overlap(operand.block.region(), block.region());
    });
  };
  while (std::ranges::any_of(flights_, writes_it)) land_oldest();
}

void Offloader::land_oldest() {
  std::ranges::for_each(flights_.front().events, await);
  for (const Resident& operand : flights_.front().operands) {
    if (!operand.block.is_written()) continue;
    if (operand.memory && operand.landing) PackedBlock(operand.block).scatter(operand.landing->address());
    for (auto input = inputs_.begin(); input != inputs_.end();)
      input = overlap(input->block.region(), operand.block.region()) ? inputs_.erase(input) : input + 1;
  }
  flights_.pop_front();
  ++landed_;
}

// Nothing may still be writing to the host's memory when the host takes over.
void Offloader::abandon() {
  for (const cl::CommandQueue* queue : {&uploading_, &session_.queue, &downloading_}) queue->finish();
  for (const Flight& flight : flights_) {
    for (const Resident& operand : flight.operands) {
      if (!operand.memory && operand.landing) PackedBlock(operand.block).scatter(operand.landing->address());
    }
  }
  flights_.clear();
}

}  // namespace hone::host
