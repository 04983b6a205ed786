// A device plug-in whose hardware is absent. It brings one kernel, which registers only when TensorFlow calls it.
#include "tensorflow/c/experimental/stream_executor/stream_executor.h"
#include "tensorflow/c/kernels.h"

#include <algorithm>

template <typename... Arguments>
void Nothing(Arguments...) {}

// TensorFlow wants every callback of a table set, though with no device it calls none.
template <typename Table>
void Fill(Table* table) {
  auto* slots = reinterpret_cast<void (**)()>(table);
  std::fill(slots + 2, slots + sizeof(Table) / sizeof(*slots), &Nothing<>);  // after `struct_size` and `ext`
}

void SE_InitPlugin(SE_PlatformRegistrationParams* params, TF_Status*) {
  params->platform->struct_size = SP_PLATFORM_STRUCT_SIZE;
  params->platform->name = "ABACUS_PLATFORM";
  params->platform->type = "ABACUS";
  SP_PlatformFns* functions = params->platform_fns;
  Fill(functions);
  functions->get_device_count = [](const SP_Platform*, int* count, TF_Status*) { *count = 0; };
  functions->create_stream_executor = [](const SP_Platform*, SE_CreateStreamExecutorParams* executor, TF_Status*) {
    Fill(executor->stream_executor);
  };
  params->destroy_platform = Nothing;
  params->destroy_platform_fns = Nothing;
}

void TF_InitKernel() {
  TF_Status* status = TF_NewStatus();
  TF_KernelBuilder* builder = TF_NewKernelBuilder("Relu", "ABACUS", nullptr, Nothing, nullptr);
  TF_KernelBuilder_TypeConstraint(builder, "T", TF_FLOAT, status);
  TF_RegisterKernelBuilder("AbacusRelu", builder, status);
  TF_DeleteStatus(status);
}
