# The vendor splits its headers finely, and programs include the pieces by name. Here each name that has no
# header of its own forwards to an umbrella.

set(basic_pieces
    basic_intf common constants cube_intf event fp_types log macros operator_intf reg tensor tpipe type utils vec_intf
    struct_aipp struct_binary struct_brcb struct_conv2d struct_data_copy struct_fixpipe struct_gather struct_mm
    struct_proposal struct_transpose struct_unary struct_vdeq)
set(basic_interfaces
    atomic block_sync cache common conv2d data_copy determine_compute_sync dump_tensor fixpipe gemm limits mm
    proposal scalar set_atomic swap_mem sys_var utils vec_bilinearinterpolation vec_binary vec_binary_scalar
    vec_brcb vec_cmpsel vec_createvecindex vec_duplicate vec_gather vec_gather_mask vec_mulcast vec_reduce
    vec_scatter vec_ternary_scalar vec_transpose vec_unary vec_vconv vec_vpadding)

# The high-level routines of each folder.
set(routine_folders activation filter index math normalization pad quantization reduce select sort transpose utils)
set(activation
    geglu gelu logsoftmax reglu sigmoid silu simple_softmax simplesoftmax softmax softmax_flash softmax_flashv2
    softmax_grad softmaxflash softmaxflashv2 softmaxflashv3 softmaxgrad swiglu swish)
set(filter dropout)
set(index arithprogression)
set(math
    acos acosh asin asinh atan atanh axpy bitwise_and bitwise_not bitwise_or bitwise_xor ceil clamp cos cosh
    cumsum digamma erf erfc exp floor fma fmod frac hypot is_finite is_inf is_nan lgamma log logical_and
    logical_ands logical_not logical_or logical_ors logical_xor power rint round sign sin sincos sinh tan tanh
    trunc where xor)
set(normalization
    batchnorm deepnorm groupnorm layernorm layernorm_grad layernorm_grad_beta layernormgrad layernormgradbeta
    normalize rmsnorm welfordfinalize)
set(pad broadcast pad)
set(quantization antiquantize ascend_antiquant ascend_dequant ascend_quant dequantize quantize)
set(reduce mean reduce reduce_xor_sum sum)
set(select selectwithbytesmask)
set(sort sort topk)
set(transpose confusion_transpose transdata)
set(utils init_global_memory)

function(belay_alias_headers target)
  foreach(name IN LISTS ARGN)
    if(NOT EXISTS "${BELAY_TOOLKIT_DIR}/include/${name}.h")
      file(WRITE "${BELAY_TOOLKIT_DIR}/include/${name}.h" "#include \"${target}\"\n")
    endif()
  endforeach()
endfunction()

list(TRANSFORM basic_pieces PREPEND basic_api/kernel_)
list(TRANSFORM basic_interfaces REPLACE ".+" "basic_api/kernel_operator_\\0_intf")
belay_alias_headers(kernel_operator.h ${basic_pieces} ${basic_interfaces})
belay_alias_headers(../kernel_operator_list_tensor_intf.h basic_api/kernel_operator_list_tensor_intf)
belay_alias_headers(tiling/tiling_api.h adv_api/tiling_api tiling/math/power_tiling tiling/sort/sort_tiling_intf)
belay_alias_headers(tiling/tiling_api.h tiling/matrix/matmul_tiling tiling/matrix/bmm_tiling tiling/matmul/matmul_tiling
                    tiling/matmul/bmm_tiling)
belay_alias_headers(adv_api/matmul_intf.h adv_api/matrix/matmul/matmul adv_api/matrix/matmul/tiling
                    adv_api/matrix/matmul_intf adv_api/matmul/tiling)
set(graphs op_common/atvoss)
belay_alias_headers(${graphs}/util/dag.h ${graphs}/util/dfx ${graphs}/util/elems ${graphs}/reduce/reduce_operator
                    ${graphs}/reduce/reduce_util)
belay_alias_headers(${graphs}/elewise/elewise_sch.h ${graphs}/elewise/elewise_sch_16b
                    ${graphs}/elewise/elewise_sch_with_scalar)
foreach(stem ${graphs}/reduce/reduce_tiling_key_decl ${graphs}/reduce/reduce_tiling_key_sel)
  belay_alias_headers(${stem}.h ${stem}_batch_invariant ${stem}_non_contiguous)
endforeach()
foreach(folder IN LISTS routine_folders)
  foreach(name IN LISTS ${folder})
    set(stem adv_api/${folder}/${name})
    belay_alias_headers(kernel_operator.h ${stem} adv_api/${folder}/kernel_operator_${name}_intf)
    belay_alias_headers(tiling/tiling_api.h ${stem}_tiling ${stem}_tiling_intf)
  endforeach()
endforeach()
