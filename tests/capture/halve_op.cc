// A custom op, as a user would write one.
#include "tensorflow/core/framework/op.h"
#include "tensorflow/core/framework/op_kernel.h"

using namespace tensorflow;

REGISTER_OP("Halve")
    .Input("x: T")
    .Output("y: T")
    .Attr("T: {float, double, int32}")
    .Doc("Halves each element.\n\nx: What to halve.\n");

template <typename T>
class HalveOp : public OpKernel {
 public:
  using OpKernel::OpKernel;

  void Compute(OpKernelContext* context) override {
    Tensor* y = nullptr;
    OP_REQUIRES_OK(context, context->allocate_output(0, context->input(0).shape(), &y));
    y->flat<T>() = context->input(0).flat<T>() / T(2);
  }
};

REGISTER_KERNEL_BUILDER(Name("Halve").Device(DEVICE_CPU).TypeConstraint<float>("T"), HalveOp<float>);
REGISTER_KERNEL_BUILDER(Name("Halve").Device(DEVICE_CPU).TypeConstraint<int32_t>("T"), HalveOp<int32_t>);
