/* Runs smooth.spv on Vulkan's first device. A failure ends the program, which also frees all of this. */
#ifndef SHADER_H
#define SHADER_H

#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

typedef struct Gpu {
  VkPhysicalDevice physical;
  VkPhysicalDeviceProperties properties;
  uint32_t family;
  VkDevice device;
  VkQueue queue;
} Gpu;

typedef struct Shader {
  /* n inputs, and behind them n outputs. */
  float* values;
  VkCommandBuffer commands;
} Shader;

static void require(VkResult result, const char* action) {
  if (result == VK_SUCCESS) return;
  fprintf(stderr, "error %d: cannot %s\n", result, action);
  exit(1);
}

static Gpu open_gpu(void) {
  Gpu gpu = {0};
  VkInstance instance = NULL;
  require(vkCreateInstance(&(VkInstanceCreateInfo){.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO}, NULL, &instance),
          "start Vulkan");
  uint32_t count = 1;
  vkEnumeratePhysicalDevices(instance, &count, &gpu.physical);
  require(gpu.physical != NULL ? VK_SUCCESS : VK_ERROR_UNKNOWN, "find a device");
  vkGetPhysicalDeviceProperties(gpu.physical, &gpu.properties);
  VkQueueFamilyProperties families[16];
  count = 16;
  vkGetPhysicalDeviceQueueFamilyProperties(gpu.physical, &count, families);
  while (gpu.family + 1 < count && !(families[gpu.family].queueFlags & VK_QUEUE_COMPUTE_BIT)) ++gpu.family;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = gpu.family,
                                         .queueCount = 1,
                                         .pQueuePriorities = &(float){1}};
  const VkDeviceCreateInfo device = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
  require(vkCreateDevice(gpu.physical, &device, NULL, &gpu.device), "open the device");
  vkGetDeviceQueue(gpu.device, gpu.family, 0, &gpu.queue);
  return gpu;
}

static VkBuffer mapped_buffer(const Gpu* gpu, VkDeviceSize bytes, void** address) {
  VkBuffer buffer = VK_NULL_HANDLE;
  const VkBufferCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  require(vkCreateBuffer(gpu->device, &info, NULL, &buffer), "create a buffer");
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(gpu->device, buffer, &needs);
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(gpu->physical, &kinds);
  const VkMemoryPropertyFlags mappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkMemoryAllocateInfo request = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
  /* The last such kind is the device's own memory, if any is. */
  for (uint32_t i = 0; i < kinds.memoryTypeCount; ++i) {
    if ((needs.memoryTypeBits >> i & 1) && (kinds.memoryTypes[i].propertyFlags & mappable) == mappable)
      request.memoryTypeIndex = i;
  }
  VkDeviceMemory memory = VK_NULL_HANDLE;
  require(vkAllocateMemory(gpu->device, &request, NULL, &memory), "allocate memory");
  require(vkBindBufferMemory(gpu->device, buffer, memory, 0), "bind memory");
  require(vkMapMemory(gpu->device, memory, 0, bytes, 0, address), "map memory");
  return buffer;
}

static VkDescriptorSet descriptor_of(const Gpu* gpu, VkBuffer buffer, VkDescriptorSetLayout* layout) {
  const VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  const VkDescriptorSetLayoutCreateInfo bindings = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = 1,
      .pBindings = &(VkDescriptorSetLayoutBinding){0, storage, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
  require(vkCreateDescriptorSetLayout(gpu->device, &bindings, NULL, layout), "describe the buffer");
  const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                           .maxSets = 1,
                                           .poolSizeCount = 1,
                                           .pPoolSizes = &(VkDescriptorPoolSize){storage, 1}};
  VkDescriptorSetAllocateInfo request = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = 1, .pSetLayouts = layout};
  require(vkCreateDescriptorPool(gpu->device, &pool, NULL, &request.descriptorPool), "describe the buffer");
  VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                .descriptorCount = 1,
                                .descriptorType = storage,
                                .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE}};
  require(vkAllocateDescriptorSets(gpu->device, &request, &write.dstSet), "describe the buffer");
  vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
  return write.dstSet;
}

static VkPipeline pipeline_of(const Gpu* gpu, VkPipelineLayout layout, const uint32_t parameters[2]) {
  static uint32_t code[4096];
  FILE* file = fopen("smooth.spv", "rb");
  require(file != NULL ? VK_SUCCESS : VK_ERROR_UNKNOWN, "open smooth.spv");
  const VkShaderModuleCreateInfo source = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = fread(code, 1, sizeof code, file),
                                           .pCode = code};
  fclose(file);
  const VkSpecializationMapEntry entries[] = {{0, 0, sizeof(uint32_t)}, {1, sizeof(uint32_t), sizeof(uint32_t)}};
  const VkSpecializationInfo constants = {2, entries, 2 * sizeof(uint32_t), parameters};
  VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                .pName = "main",
                                                .pSpecializationInfo = &constants},
                                      .layout = layout};
  require(vkCreateShaderModule(gpu->device, &source, NULL, &info.stage.module), "load the shader");
  VkPipeline pipeline = VK_NULL_HANDLE;
  require(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline), "compile the shader");
  return pipeline;
}

static Shader prepare_shader(const Gpu* gpu, uint32_t group, uint32_t items, uint32_t n) {
  Shader shader = {0};
  VkDescriptorSetLayout bindings = VK_NULL_HANDLE;
  VkDescriptorSet set =
      descriptor_of(gpu, mapped_buffer(gpu, 2 * sizeof(float) * n, (void**)&shader.values), &bindings);
  const VkPipelineLayoutCreateInfo inputs = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
      .setLayoutCount = 1,
      .pSetLayouts = &bindings,
      .pushConstantRangeCount = 1,
      .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof n}};
  VkPipelineLayout layout = VK_NULL_HANDLE;
  require(vkCreatePipelineLayout(gpu->device, &inputs, NULL, &layout), "describe the shader");
  const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .queueFamilyIndex = gpu->family};
  VkCommandBufferAllocateInfo request = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandBufferCount = 1};
  require(vkCreateCommandPool(gpu->device, &pool, NULL, &request.commandPool), "record commands");
  require(vkAllocateCommandBuffers(gpu->device, &request, &shader.commands), "record commands");
  vkBeginCommandBuffer(shader.commands,
                       &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
  vkCmdBindPipeline(shader.commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                    pipeline_of(gpu, layout, (uint32_t[]){group, items}));
  vkCmdBindDescriptorSets(shader.commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  vkCmdPushConstants(shader.commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof n, &n);
  vkCmdDispatch(shader.commands, (n - 1) / (group * items) + 1, 1, 1);
  const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                                   VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(shader.commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &to_host, 0, NULL, 0, NULL);
  require(vkEndCommandBuffer(shader.commands), "record commands");
  return shader;
}

static void run_shader(const Gpu* gpu, const Shader* shader) {
  const VkSubmitInfo work = {
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &shader->commands};
  require(vkQueueSubmit(gpu->queue, 1, &work, VK_NULL_HANDLE), "run the shader");
  require(vkQueueWaitIdle(gpu->queue), "run the shader");
}

#endif
