// The Matmul object: C = A * B + bias, for matrices of any size.
#pragma once

#include "adv_api/matmul/matmul_types.h"
#include "kernel_operator.h"

namespace belay {

template <class Type, class = void>
constexpr bool has_block_scales = false;
template <class Type>
constexpr bool has_block_scales<Type, std::void_t<decltype(Type::scaleFormat)>> = true;

template <class Type>
constexpr MatmulOperand matmul_operand() {
  return {element_type_of<typename Type::T>, static_cast<MatrixFormat>(Type::format),
          static_cast<BatchLayout>(Type::layout)};
}

template <class Type>
constexpr MatmulOperand matmul_scales() {
  MatmulOperand scales{ElementType::F8E8M0, MatrixFormat::Rows, BatchLayout::None};
  if constexpr (has_block_scales<Type>) scales.format = static_cast<MatrixFormat>(Type::scaleFormat);
  return scales;
}

template <auto function>
constexpr MatmulCallbacks::Load load_callback() {
  if constexpr (function == nullptr) {
    return nullptr;
  } else {
    return [](uint32_t offset, const void* global, int row, int column, int rows, int columns,
              uint64_t tiling, uint64_t data) {
      function(AscendC::LocalTensor<int8_t>(AscendC::TPosition::A1, offset, ASC_L0A_SIZE), global, row,
               column, rows, columns, tiling, data);
    };
  }
}

template <auto function>
constexpr MatmulCallbacks::Store store_callback() {
  if constexpr (function == nullptr) {
    return nullptr;
  } else {
    return [](const void* global, const MatmulCallbacks::Block& block, uint64_t tiling, uint64_t data) {
      // In blocks of 32 bytes: a strip's rows, and the gap before the next strip.
      const AscendC::DataCopyOutParams params{uint16_t(ceil_div(block.columns, 16)),
                                              uint16_t(2 * block.rows),
                                              uint16_t(2 * (-block.rows & 15)),
                                              block.row_step,
                                              uint16_t(block.columns),
                                              false,
                                              block.scale,
                                              reinterpret_cast<uint64_t>(block.column_scales)};
      function(global, AscendC::LocalTensor<int8_t>(AscendC::TPosition::CO1, 0, ASC_L0C_SIZE), &params,
               tiling, data);
    };
  }
}

// A policy that derives from a built-in one may replace the modules that load and store, which Belay lacks.
#define BELAY_MODULE_TEST(Module)           \
  template <class Policy, class = void>     \
  constexpr bool replaces_##Module = false; \
  template <class Policy>                   \
  constexpr bool replaces_##Module<Policy, std::void_t<typename Policy::Module>> = true;
BELAY_MODULE_TEST(CopyCubeInA)
BELAY_MODULE_TEST(CopyCubeInB)
BELAY_MODULE_TEST(CopyCubeOut)
#undef BELAY_MODULE_TEST

template <bool is_client, class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE, const auto& MM_CFG,
          class MM_CB, class Policy>
class MatmulObject {
 public:
  using AType = A_TYPE;
  using BType = B_TYPE;
  using CType = C_TYPE;
  using BiasType = BIAS_TYPE;
  using SrcT = typename A_TYPE::T;
  using SrcAT = SrcT;
  using SrcBT = typename B_TYPE::T;
  using DstT = typename C_TYPE::T;
  using BiasT = typename BIAS_TYPE::T;
  template <class T>
  using Global = AscendC::GlobalTensor<T>;
  template <class T>
  using Local = AscendC::LocalTensor<T>;

  static_assert(has_block_scales<A_TYPE> ? are_scaled_factors(element_type_of<SrcAT>, element_type_of<SrcBT>)
                                         : are_cube_factors(element_type_of<SrcAT>, element_type_of<SrcBT>),
                "this chip's Matmul does not multiply these two types");
  static_assert(!AscendC::ToMatmulConfig(MM_CFG).intraBlockPartSum,
                "Belay does not support intraBlockPartSum");
  static_assert(
      !replaces_CopyCubeInA<Policy> && !replaces_CopyCubeInB<Policy> && !replaces_CopyCubeOut<Policy>,
      "Belay does not support a MatmulPolicy that replaces CopyCubeInA, CopyCubeInB or CopyCubeOut");

  static constexpr bool kIsDualMaster = AscendC::ToMatmulConfig(MM_CFG).enableMixDualMaster;

  void Init(const TCubeTiling* tiling, AscendC::TPipe* = nullptr) {
    state_.tiling = tiling ? *tiling : TCubeTiling{};
    if constexpr (std::is_same_v<std::decay_t<decltype(MM_CFG)>, MatmulApiStaticTiling>) {
#define BELAY_FIELD(name) \
  if (MM_CFG.name > 0) state_.tiling.name = MM_CFG.name;
      BELAY_CUBE_TILING_FIELDS(BELAY_FIELD)
#undef BELAY_FIELD
      if (!tiling) SetOrgShape(MM_CFG.singleCoreM, MM_CFG.singleCoreN, MM_CFG.singleCoreK);
    }
    state_.c_columns = 0;
    state_.has_own_shape = false;
    state_.is_fresh = true;
    batch_a_ = state_.tiling.ALayoutInfoB * state_.tiling.ALayoutInfoN * state_.tiling.ALayoutInfoG;
    batch_b_ = state_.tiling.BLayoutInfoB * state_.tiling.BLayoutInfoN * state_.tiling.BLayoutInfoG;
    if (A_TYPE::layout != LayoutMode::NORMAL) batch_a_ = batch_b_ = state_.tiling.BatchNum;
  }
  BELAY_API void End() { matmul_end("End", state_); }

  void SetOrgShape(int orgM, int orgN, int orgK) { SetOrgShape(orgM, orgN, orgK, orgK); }
  void SetOrgShape(int orgM, int orgN, int orgKa, int orgKb, int orgKc = 0) {
    belay::CubeTiling& t = state_.tiling;
    t.M = orgM, t.N = orgN, t.Ka = orgKa, t.Kb = orgKb, state_.c_columns = orgKc;
    state_.has_own_shape = true;
  }
  void SetSingleShape(int singleM, int singleN, int singleK) { SetTail(singleM, singleN, singleK); }
  void SetTail(int tailM = -1, int tailN = -1, int tailK = -1) {
    if (tailM != -1) state_.tiling.singleCoreM = tailM;
    if (tailN != -1) state_.tiling.singleCoreN = tailN;
    if (tailK != -1) state_.tiling.singleCoreK = tailK;
    state_.is_fresh = true;
  }
  void SetBatchNum(int32_t batchA, int32_t batchB) { batch_a_ = batchA, batch_b_ = batchB; }

  void SetTensorA(const Global<SrcAT>& a, bool isTranspose = false) {
    set(state_.a, a.region(), isTranspose);
  }
  void SetTensorA(const Local<SrcAT>& a, bool isTranspose = false) { set(state_.a, a.region(), isTranspose); }
  void SetTensorA(SrcAT scalar) { set_scalar(state_.a, raw_bits(scalar)); }
  void SetTensorB(const Global<SrcBT>& b, bool isTranspose = false) {
    set(state_.b, b.region(), isTranspose);
  }
  void SetTensorB(const Local<SrcBT>& b, bool isTranspose = false) { set(state_.b, b.region(), isTranspose); }
  void SetTensorB(SrcBT scalar) { set_scalar(state_.b, raw_bits(scalar)); }
  template <class Tensor>
  void SetTensorScaleA(const Tensor& scales, bool isTranspose = false) {
    set(state_.a_scales, scales.region(), isTranspose);
  }
  template <class Tensor>
  void SetTensorScaleB(const Tensor& scales, bool isTranspose = true) {
    set(state_.b_scales, scales.region(), isTranspose);
  }
  void SetSparseIndex(const Global<uint8_t>& indices) { state_.sparse_indices = indices.region(); }

  void SetBias(const Global<BiasT>& bias) { set(state_.bias, bias.region(), false); }
  void SetBias(const Local<BiasT>& bias) { set(state_.bias, bias.region(), false); }
  void DisableBias() { state_.bias.is_set = false; }
  void ClearBias() { DisableBias(); }

  void SetQuantScalar(uint64_t scale) {
    state_.is_scaled = true, state_.scale = scale, state_.column_scales = {};
  }
  void SetQuantVector(const Global<uint64_t>& scales) {
    state_.is_scaled = true, state_.column_scales = scales.region();
  }
  void SetQuantVector(const Local<uint64_t>& scales) {
    state_.is_scaled = true, state_.column_scales = scales.region();
  }
  BELAY_API void SetHF32(bool enableHF32 = false, int32_t transMode = 0) {
    AscendC::SetHF32Mode(enableHF32);
    AscendC::SetHF32TransMode(transMode != 0);
  }

  template <class T>
  void SetWorkspace(const Global<T>& workspace) {
    state_.workspace = workspace.region();
  }
  template <class T>
  void SetWorkspace(const T* workspace, int /*size*/) {
    state_.workspace = global_region(workspace);
  }
  void SetLocalWorkspace(const Local<uint8_t>&) {}
  void SetUserDefInfo(uint64_t tilingPtr) { state_.callbacks.tiling_word = tilingPtr; }
  void SetSelfDefineData(uint64_t dataPtr) { state_.callbacks.data_word = dataPtr; }
  void SetSubBlockIdx(uint8_t index) { sub_block_ = index; }
  uint8_t GetSubBlockIdx() const { return sub_block_; }

  template <bool sync = true>
  BELAY_API bool Iterate(bool enPartialSum = false) {
    return matmul_step("Iterate", state_, enPartialSum, !sync);
  }
  template <bool sync = true, class T>
  BELAY_API bool Iterate(bool enPartialSum, const Local<T>& localCmatrix) {
    return matmul_step_into("Iterate", state_, enPartialSum, localCmatrix.region());
  }

  template <bool sync = true, bool doPad = false>
  BELAY_API void GetTensorC(const Local<DstT>& c, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                            uint32_t /*height*/ = 0, uint32_t /*width*/ = 0, uint32_t /*srcGap*/ = 0,
                            uint32_t /*dstGap*/ = 0) {
    static_assert(!doPad, "Belay does not support the deprecated doPad");
    matmul_take("GetTensorC", state_, {c.region(), enAtomic, enSequentialWrite});
  }
  template <bool sync = true>
  BELAY_API void GetTensorC(const Global<DstT>& c, uint8_t enAtomic = 0, bool enSequentialWrite = false) {
    matmul_take("GetTensorC", state_, {c.region(), enAtomic, enSequentialWrite});
  }
  template <bool sync = true>
  BELAY_API void GetTensorC(const Global<DstT>& c, const Local<DstT>& copy, uint8_t enAtomic = 0,
                            bool enSequentialWrite = false) {
    matmul_take("GetTensorC", state_, {c.region(), enAtomic, enSequentialWrite}, true);
    GetTensorC(copy, 0, enSequentialWrite);
  }
  template <bool sync = true>
  BELAY_API Global<DstT> GetTensorC(uint8_t enAtomic = 0, bool /*enSequentialWrite*/ = false) {
    return tensor_at(matmul_take_in_workspace("GetTensorC", state_, enAtomic));
  }
  BELAY_API void AsyncGetTensorC(const Local<DstT>& c) { GetTensorC(c, 0, true); }

  template <bool sync = true>
  BELAY_API void IterateAll(const Global<DstT>& c, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                            bool /*waitIterateAll*/ = false, bool fakeMsg = false) {
    matmul_all("IterateAll", state_, {c.region(), enAtomic, enSequentialWrite}, fakeMsg);
  }
  template <bool sync = true>
  BELAY_API void IterateAll(const Local<DstT>& c, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                            bool /*waitIterateAll*/ = false) {
    matmul_all("IterateAll", state_, {c.region(), enAtomic, enSequentialWrite}, false);
  }

  // A client is given the batch sizes here: (c, batchA, batchB, sequential, strides of a, b and c, partial,
  // atomic). On a cube core they come from SetBatchNum: (c, partial, atomic, sequential, strides).
  template <bool sync = true, bool waitIterateBatch = false, class Tensor>
  BELAY_API void IterateBatch(const Tensor& c, uint32_t first, uint32_t second, bool enSequentialWrite,
                              uint32_t strideA = 0, uint32_t strideB = 0, uint32_t /*strideC*/ = 0,
                              bool enPartialSum = false, uint8_t enAtomic = 0) {
    matmul_batch("IterateBatch", state_,
                 {c.region(), is_client ? enAtomic : uint8_t(second), enSequentialWrite},
                 is_client ? MatmulBatch{1, first, second, strideA, strideB, enPartialSum}
                           : MatmulBatch{1, batch_a_, batch_b_, strideA, strideB, first != 0});
  }
  template <bool sync = true, bool waitIterateBatch = false>
  BELAY_API void IterateNBatch(uint32_t batchLoop, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                               uint32_t strideA = 0, uint32_t strideB = 0, uint32_t /*strideC*/ = 0,
                               bool enPartialSum = false, uint8_t enAtomic = 0) {
    matmul_batch("IterateNBatch", state_, {state_.workspace, enAtomic, enSequentialWrite},
                 {batchLoop, batchA, batchB, strideA, strideB, enPartialSum});
  }
  template <bool sync = true>
  BELAY_API Global<DstT> GetBatchTensorC(uint32_t batchA, uint32_t batchB,
                                         bool /*enSequentialWrite*/ = false) {
    return tensor_at(
        matmul_take_batch("GetBatchTensorC", state_, batchA > batchB ? batchA : batchB, nullptr));
  }
  template <bool sync = true>
  BELAY_API void GetBatchTensorC(const Local<DstT>& c, uint32_t batchA, uint32_t batchB,
                                 bool /*enSequentialWrite*/ = false) {
    const Region copy = c.region();
    matmul_take_batch("GetBatchTensorC", state_, batchA > batchB ? batchA : batchB, &copy);
  }
  template <bool sync = true, class... Args>
  BELAY_API auto GetBatchC(const Args&... args) {
    return GetBatchTensorC(args...);
  }

  // Every call has finished when it returns.
  void WaitIterateAll() {}
  void WaitIterateBatch() {}
  void WaitGetTensorC() {}

 private:
  static constexpr const MatmulConfig& kConfig = AscendC::ToMatmulConfig(MM_CFG);

  void set(MatmulOperand& operand, const Region& region, bool is_transposed) {
    operand.region = region;
    operand.is_transposed = is_transposed;
    operand.is_scalar = false;
    operand.is_set = state_.is_fresh = true;
  }
  void set_scalar(MatmulOperand& operand, uint64_t bits) {
    set(operand, {}, false);
    operand.scalar = bits;
    operand.is_scalar = true;
  }
  static Global<DstT> tensor_at(const Region& region) {
    Global<DstT> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<DstT*>(region.data));
    return tensor;
  }

  MatmulState state_{
      {Policy::kPolicy, is_client, kIsDualMaster, A_TYPE::ibShare&& B_TYPE::ibShare, kConfig.isPartialOutput,
       kConfig.isEnableChannelSplit, kConfig.enableRelu, kConfig.enableSetBias, kConfig.isBiasBatch},
      {store_callback<MM_CB::DataCopyOutPtr>(), load_callback<MM_CB::CopyA1Ptr>(),
       load_callback<MM_CB::CopyB1Ptr>()},
      matmul_operand<A_TYPE>(),
      matmul_operand<B_TYPE>(),
      matmul_operand<C_TYPE>(),
      matmul_operand<BIAS_TYPE>(),
      matmul_scales<A_TYPE>(),
      matmul_scales<B_TYPE>()};
  uint32_t batch_a_ = 1, batch_b_ = 1;
  uint8_t sub_block_ = this_core.sub_block;
};

}  // namespace belay

#define MATMUL_POLICY_DEFAULT_OF(DEFAULT)      \
  template <const auto& = MM_CFG, typename...> \
  class MATMUL_POLICY = AscendC::Impl::Detail::DEFAULT

namespace AscendC {

#define BELAY_MATMUL_CLASS(Name, is_client)                                                                 \
  template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE,                             \
            const auto& MM_CFG = CFG_NORM, class MM_CB = MatmulCallBackFunc<>,                              \
            MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>                                                         \
  class Name : public belay::MatmulObject<is_client, A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MM_CB,      \
                                          MATMUL_POLICY<MM_CFG, void, A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE>> { \
  };
// For code on a cube core, and for code on a vector core.
BELAY_MATMUL_CLASS(MatmulImpl, false)
BELAY_MATMUL_CLASS(MatmulClient, true)
#undef BELAY_MATMUL_CLASS

}  // namespace AscendC

namespace matmul = AscendC;
