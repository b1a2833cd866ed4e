#pragma once

// The collectives, as graph nodes.

#include "graph/operator_reg.h"

namespace ge {

// clang-format off
#define BELAY_FUSION(mode) ATTR(fusion, Int, mode).ATTR(fusion_id, Int, -1)

REG_OP(HcomAllReduce).INPUT(x, "T").OUTPUT(y, "T").DATATYPE(T, TensorType::ALL())
    .REQUIRED_ATTR(reduction, String).REQUIRED_ATTR(group, String).BELAY_FUSION(1)
    .OP_END_FACTORY_REG(HcomAllReduce)

REG_OP(HcomReduce).INPUT(x, "T").OUTPUT(y, "T").DATATYPE(T, TensorType::ALL())
    .REQUIRED_ATTR(root_rank, Int).REQUIRED_ATTR(reduction, String).REQUIRED_ATTR(group, String).BELAY_FUSION(0)
    .OP_END_FACTORY_REG(HcomReduce)

REG_OP(HcomReduceScatter).INPUT(x, "T").OUTPUT(y, "T").DATATYPE(T, TensorType::ALL())
    .REQUIRED_ATTR(reduction, String).BELAY_FUSION(0).REQUIRED_ATTR(group, String).REQUIRED_ATTR(rank_size, Int)
    .OP_END_FACTORY_REG(HcomReduceScatter)

REG_OP(HcomAllGather).INPUT(x, "T").OUTPUT(y, "T").DATATYPE(T, TensorType::ALL())
    .REQUIRED_ATTR(rank_size, Int).REQUIRED_ATTR(group, String).BELAY_FUSION(0)
    .OP_END_FACTORY_REG(HcomAllGather)

REG_OP(HcomBroadcast).DYNAMIC_INPUT(x, TensorType::ALL()).DYNAMIC_OUTPUT(y, TensorType::ALL())
    .REQUIRED_ATTR(root_rank, Int).REQUIRED_ATTR(group, String).BELAY_FUSION(0)
    .OP_END_FACTORY_REG(HcomBroadcast)

REG_OP(HcomSend).INPUT(x, TensorType::ALL())
    .REQUIRED_ATTR(group, String).REQUIRED_ATTR(sr_tag, Int).REQUIRED_ATTR(dest_rank, Int)
    .OP_END_FACTORY_REG(HcomSend)

REG_OP(HcomReceive).OUTPUT(y, TensorType::ALL())
    .REQUIRED_ATTR(group, String).REQUIRED_ATTR(sr_tag, Int).REQUIRED_ATTR(src_rank, Int)
    .REQUIRED_ATTR(shape, ListInt).REQUIRED_ATTR(dtype, Type)
    .OP_END_FACTORY_REG(HcomReceive)

#undef BELAY_FUSION
// clang-format on

}  // namespace ge
