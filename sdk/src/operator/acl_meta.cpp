#include <cstring>

#include "aclnn/aclnn_base.h"
#include "belay/operator/aclnn_executor.h"
#include "belay/operator/data_type.h"
#include "support/error.h"

namespace {

using belay::aclnn_status_of;
using belay::Error;
using belay::required;

// acl numbers its data types and formats as ge does.
ge::DataType checked_dtype(aclDataType type) {
  const auto dtype = static_cast<ge::DataType>(type);
  if (belay::bits_of(dtype) == 0)
    throw Error("{} is not the number of a data type with a size", static_cast<int>(type));
  return dtype;
}

void assign(gert::Shape& shape, const int64_t* dims, uint64_t rank, const char* name) {
  if (rank > gert::Shape::kMaxDimNum)
    throw Error("{} has rank {}, and the most is {}", name, rank, gert::Shape::kMaxDimNum);
  if (rank != 0) std::copy_n(&required(dims, name), rank, &shape[0]);
  shape.SetDimNum(rank);
}

template <class Handle>
Handle* create(const char* api, belay::FunctionRef<void(Handle&)> fill) {
  auto handle = std::make_unique<Handle>();
  return aclnn_status_of(api, [&] { fill(*handle); }) == OK ? handle.release() : nullptr;
}

template <class List, class T>
List* create_list(const char* api, const T* value, uint64_t size) {
  return create<List>(api, [&](List& list) {
    if (size != 0) list.values.assign(&required(value, "value"), value + size);
    if constexpr (std::is_pointer_v<T>) {
      for (const T member : list.values) required(member, "a member of the list");
    }
  });
}

template <class Handle>
aclnnStatus destroy(const Handle* handle) {
  delete handle;
  return OK;
}

template <class List>
aclnnStatus destroy_with_members(const List* list) {
  if (list == nullptr) return OK;
  for (const auto* member : list->values) destroy(member);
  return destroy(list);
}

template <class List>
aclnnStatus get_size(const char* api, const List* list, uint64_t* size) {
  return aclnn_status_of(api, [&] { required(size, "size") = required(list, "the list").values.size(); });
}

aclnnStatus get_dims(const char* api, const aclTensor* tensor, gert::Shape belay::TensorView::* member,
                     int64_t** dims, uint64_t* rank) {
  return aclnn_status_of(api, [&] {
    const gert::Shape& shape = belay::view_of(tensor, "tensor").*member;
    required(rank, "the place for the rank") = shape.GetDimNum();
    int64_t*& copy = required(dims, "the place for the dimensions");
    copy = new int64_t[*rank];
    std::copy_n(&shape[0], *rank, copy);
  });
}

}  // namespace

aclnnStatus aclnnInit(const char*) { return OK; }

aclnnStatus aclnnFinalize() { return OK; }

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum,
                          aclDataType dataType, const int64_t* stride, int64_t offset, aclFormat format,
                          const int64_t* storageDims, uint64_t storageDimsNum, void* tensorDataAddr) {
  return aclnn_status_of("aclTensor", [&] {
    belay::TensorView& view = required(tensor, "tensor").view;
    view.origin = tensor;
    view.dtype = checked_dtype(dataType);
    tensor->set_formats(format == ACL_FORMAT_UNDEFINED ? ge::FORMAT_ND : static_cast<ge::Format>(format));
    assign(tensor->original_shape, viewDims, viewDimsNum, "viewDims");
    tensor->SetViewShape(tensor->original_shape);
    assign(view.blocks, storageDims ? storageDims : viewDims, storageDims ? storageDimsNum : viewDimsNum,
           "storageDims");
    if (stride != nullptr) tensor->SetViewStrides({stride, stride + viewDimsNum});
    tensor->offset = offset;
    tensor->SetStorageAddr(tensorDataAddr);
  });
}

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                           const int64_t* stride, int64_t offset, aclFormat format,
                           const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData) {
  auto tensor = std::make_unique<aclTensor>();
  const aclnnStatus status = aclInitTensor(tensor.get(), viewDims, viewDimsNum, dataType, stride, offset,
                                           format, storageDims, storageDimsNum, tensorData);
  return status == OK ? tensor.release() : nullptr;
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  return create<aclScalar>(__func__, [&](aclScalar& scalar) {
    scalar.dtype = checked_dtype(dataType);
    std::memcpy(scalar.bytes, &required(static_cast<char*>(value), "value"),
                ge::GetSizeInBytes(1, scalar.dtype));
  });
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  return create_list<aclIntArray>(__func__, value, size);
}
aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return create_list<aclFloatArray>(__func__, value, size);
}
aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return create_list<aclBoolArray>(__func__, value, size);
}
aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  return create_list<aclTensorList>(__func__, const_cast<aclTensor* const*>(value), size);
}
aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  return create_list<aclScalarList>(__func__, const_cast<aclScalar* const*>(value), size);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return destroy(tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return destroy(scalar); }
aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return destroy(array); }
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return destroy(array); }
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return destroy(array); }
aclnnStatus aclDestroyTensorList(const aclTensorList* array) { return destroy_with_members(array); }
aclnnStatus aclDestroyScalarList(const aclScalarList* array) { return destroy_with_members(array); }
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) { return destroy(executor); }

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  return get_dims(__func__, tensor, &belay::TensorView::shape, viewDims, viewDimsNum);
}
aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims, uint64_t* storageDimsNum) {
  return get_dims(__func__, tensor, &belay::TensorView::blocks, storageDims, storageDimsNum);
}
aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue, uint64_t* stridesNum) {
  return get_dims(__func__, tensor, &belay::TensorView::strides, stridesValue, stridesNum);
}
aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return aclnn_status_of(__func__, [&] { required(offset, "offset") = required(tensor, "tensor").offset; });
}
aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return aclnn_status_of(__func__, [&] {
    required(format, "format") = static_cast<aclFormat>(belay::view_of(tensor, "tensor").format);
  });
}
aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  return aclnn_status_of(__func__, [&] {
    required(dataType, "dataType") = static_cast<aclDataType>(belay::view_of(tensor, "tensor").dtype);
  });
}
aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr) {
  return aclnn_status_of(__func__, [&] { required(addr, "addr") = required(tensor, "tensor").storage; });
}
aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr) {
  return aclnn_status_of(__func__, [&] { required(tensor, "tensor").SetStorageAddr(addr); });
}

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) {
  return get_size(__func__, array, size);
}
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) {
  return get_size(__func__, array, size);
}
aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) {
  return get_size(__func__, array, size);
}
aclnnStatus aclGetTensorListSize(const aclTensorList* tensorList, uint64_t* size) {
  return get_size(__func__, tensorList, size);
}
aclnnStatus aclGetScalarListSize(const aclScalarList* scalarList, uint64_t* size) {
  return get_size(__func__, scalarList, size);
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return aclnn_status_of(__func__, [&] { required(executor, "executor").is_repeatable = true; });
}

// The tensor itself says which of the executor's is meant, so the indices are not needed.
aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t, aclTensor* tensor, void* addr) {
  return aclnn_status_of(__func__, [&] {
    required(tensor, "tensor").SetStorageAddr(addr);
    bool is_used = false;
    for (aclOpExecutor::Step& step : required(executor, "executor").steps) {
      for (belay::CallTensors* side : {&step.call.inputs, &step.call.outputs}) {
        for (belay::TensorView& view : side->tensors) {
          if (view.origin != tensor) continue;
          view.follow(addr);
          is_used = true;
        }
      }
    }
    if (!is_used) throw Error("the executor was not made with this tensor");
  });
}
aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return aclSetTensorAddr(executor, index, tensor, addr);
}
aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return aclSetTensorAddr(executor, index, tensor, addr);
}

aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                    aclTensorList* tensors, void* addr) {
  const bool is_there = tensors != nullptr && relativeIndex < tensors->values.size();
  return aclSetTensorAddr(executor, irIndex, is_there ? tensors->values[relativeIndex] : nullptr, addr);
}
aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                         aclTensorList* tensors, void* addr) {
  return aclSetDynamicTensorAddr(executor, irIndex, relativeIndex, tensors, addr);
}
aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                          aclTensorList* tensors, void* addr) {
  return aclSetDynamicTensorAddr(executor, irIndex, relativeIndex, tensors, addr);
}
