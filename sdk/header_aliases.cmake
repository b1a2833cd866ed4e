# The vendor splits its kernel API over hundreds of headers, and programs include many of them by name. Each
# name that has no header of its own here forwards to the one that holds its content.

# belay_alias_headers(TARGET PATTERN WORD...): each word, in place of the pattern's %, names TARGET.
function(belay_alias_headers target pattern)
  foreach(word IN LISTS ARGN)
    string(REPLACE % "${word}" name "${pattern}")
    if(NOT EXISTS "${BELAY_TOOLKIT_DIR}/include/${name}")
      file(WRITE "${BELAY_TOOLKIT_DIR}/include/${name}" "#include <${target}>\n")
    endif()
  endforeach()
endfunction()

# The high-level library has several headers for each routine.
function(belay_alias_routines family)
  foreach(pattern %.h %_utils.h kernel_operator_%_intf.h)
    belay_alias_headers(kernel_operator.h adv_api/${family}/${pattern} ${ARGN})
  endforeach()
  foreach(pattern %_tiling.h %_tiling_intf.h)
    belay_alias_headers(tiling/tiling_api.h adv_api/${family}/${pattern} ${ARGN})
    belay_alias_headers(tiling/tiling_api.h tiling/${family}/${pattern} ${ARGN})
  endforeach()
endfunction()

belay_alias_headers(kernel_operator.h basic_api/kernel_%.h base_types basic_intf common constants cube_intf event fp_types log
  macros operator_intf prof_trace_intf reg tensor tpipe type utils vec_intf)
belay_alias_headers(kernel_operator.h basic_api/kernel_operator_%_intf.h atomic block_sync cache common conv2d
  data_copy determine_compute_sync dump_tensor fixpipe gemm limits mm_bitmode mm proposal scalar set_atomic
  swap_mem sys_var utils)
belay_alias_headers(kernel_operator.h basic_api/kernel_operator_vec_%_intf.h bilinearinterpolation binary
  binary_scalar brcb cmpsel createvecindex duplicate gather gather_mask mulcast reduce scatter ternary_scalar
  transpose unary vconv vpadding)
belay_alias_headers(kernel_operator.h basic_api/kernel_operator_%_intf_impl.h dump_tensor)
belay_alias_headers(kernel_operator.h basic_api/kernel_struct_%.h aipp binary brcb conv2d data_copy fixpipe
  gather mm proposal transpose unary vdeq)
belay_alias_headers(kernel_operator.h %.h utils/common_types utils/base/sys_constants utils/base/sys_macros
  basic_api/reg_compute/kernel_reg_compute_utils)
belay_alias_headers(kernel_operator_list_tensor_intf.h %/kernel_operator_list_tensor_intf.h basic_api)
belay_alias_headers(adv_api/matmul_intf.h adv_api/matmul/%.h constant_tiling matmul_client tiling)
belay_alias_headers(tiling/tiling_api.h adv_api/%.h tiling_api matmul/matmul_tiling_base matmul/matmul_tilingdata)
belay_alias_headers(adv_api/matmul_intf.h adv_api/matrix/%.h matmul_intf matmul/matmul matmul/matmul_client
  matmul/tiling)
belay_alias_headers(tiling/tiling_api.h tiling/%_tiling.h matrix/matmul matrix/bmm matmul/matmul matmul/bmm)
belay_alias_headers(tiling/platform/platform_ascendc.h %/platform/platform_ascendc.h utils/tiling)
belay_alias_headers(ascendc/host_api/tiling/template_argument.h %/template_argument.h tiling utils/tiling)
belay_alias_headers(tikicpulib.h %.h stub_def kern_fwk)

belay_alias_routines(activation geglu gelu logsoftmax reglu sigmoid silu simplesoftmax softmax softmaxflash
  softmaxflashv2 softmaxflashv3 softmaxgrad swiglu swish simple_softmax softmax_flash softmax_flashv2
  softmax_grad)
belay_alias_routines(filter dropout)
belay_alias_routines(index arithprogression)
belay_alias_routines(math acos acosh asin asinh atan atanh axpy bitwise_and bitwise_not bitwise_or bitwise_xor
  ceil clamp cos cosh cumsum digamma erf erfc exp floor fma fmod frac hypot is_finite is_inf is_nan lgamma log
  logical_and logical_ands logical_not logical_or logical_ors logical_xor philox power rint round sign sin
  sincos sinh tan tanh trunc where xor)
belay_alias_routines(normalization batchnorm deepnorm groupnorm layernorm layernormgrad layernormgradbeta
  layernorm_grad layernorm_grad_beta normalize rmsnorm welfordfinalize)
belay_alias_routines(pad broadcast pad)
belay_alias_routines(quantization antiquantize ascend_antiquant ascend_dequant ascend_quant dequantize
  quantize)
belay_alias_routines(reduce mean reduce reduce_xor_sum sum)
belay_alias_routines(select selectwithbytesmask)
belay_alias_routines(sort sort topk)
belay_alias_routines(transpose confusion_transpose transdata)
belay_alias_routines(utils init_global_memory)

set(graphs op_common/atvoss)
belay_alias_headers(${graphs}/util/dag.h ${graphs}/%.h util/dfx util/elems)
belay_alias_headers(${graphs}/reduce/reduce_util.h ${graphs}/reduce/%.h reduce_operator)
belay_alias_headers(${graphs}/broadcast/broadcast_tiling.h ${graphs}/broadcast/broadcast_tiling_%.h base noncontiguous)
belay_alias_headers(${graphs}/elewise/elewise_sch.h ${graphs}/elewise/elewise_sch_%.h 16b with_scalar)
foreach(stem ${graphs}/reduce/reduce_tiling_key_decl ${graphs}/reduce/reduce_tiling_key_sel)
  belay_alias_headers(${stem}.h ${stem}_%.h batch_invariant non_contiguous)
endforeach()

belay_alias_headers(base/dlog_pub.h %.h slog dlog_pub alog_pub base/alog_pub base/log_types toolchain/slog)
belay_alias_headers(base/err_msg.h %.h base/err_mgr error_manager error_manager/error_manager
  common/util/error_manager/error_manager op_common/log/error_code)
belay_alias_headers(tiling/tiling_api.h tiling/%.h broadcast/broadcast_tiling)
belay_alias_headers(register/op_def_registry.h register/%.h op_check op_check_register op_def_factory)
belay_alias_headers(register/op_impl_registry.h register/%.h op_impl_kernel_registry op_ct_impl_registry)
belay_alias_headers(exe_graph/runtime/tensor.h exe_graph/runtime/%.h runtime_tensor stride tensor_data)
belay_alias_headers(graph/ge_error_codes.h %.h graph/error_codes ge_common/ge_error_codes)

belay_alias_headers(opdev/make_op_executor.h opdev/%.h aicpu/aicpu_task framework_op op_def op_dfx)
belay_alias_headers(opdev/shape_utils.h opdev/%.h format_utils tensor_view_utils)
belay_alias_headers(aclnn/aclnn_base.h opdev/%.h op_errno)
belay_alias_headers(aclnn_kernels/contiguous.h aclnn_kernels/%.h cast pad reshape slice transpose)
belay_alias_headers(aclnnop/aclnn_util.h %.h aclnn_util aclnn/aclnn_util)
file(GLOB_RECURSE opdev_headers RELATIVE "${BELAY_TOOLKIT_DIR}/include" "${BELAY_TOOLKIT_DIR}/include/opdev/*")
foreach(name IN LISTS opdev_headers)
  belay_alias_headers(${name} aclnn/% ${name})
endforeach()
