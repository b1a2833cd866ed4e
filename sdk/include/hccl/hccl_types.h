// The types of the collective communication library's C API.
#pragma once

#include <stdint.h>

typedef enum {
  HCCL_SUCCESS,
  HCCL_E_PARA,
  HCCL_E_PTR,
  HCCL_E_MEMORY,
  HCCL_E_INTERNAL,
  HCCL_E_NOT_SUPPORT,
  HCCL_E_NOT_FOUND,
  HCCL_E_UNAVAIL,
  HCCL_E_SYSCALL,
  HCCL_E_TIMEOUT,
  HCCL_E_OPEN_FILE_FAILURE,
  HCCL_E_TCP_CONNECT,
  HCCL_E_ROCE_CONNECT,
  HCCL_E_TCP_TRANSFER,
  HCCL_E_ROCE_TRANSFER,
  HCCL_E_RUNTIME,
  HCCL_E_DRV,
  HCCL_E_PROFILING,
  HCCL_E_CCE,
  HCCL_E_NETWORK,
  HCCL_E_AGAIN,
  HCCL_E_REMOTE,
  HCCL_E_SUSPENDING,
  HCCL_E_RESERVED
} HcclResult;

typedef enum {
  HCCL_REDUCE_SUM,
  HCCL_REDUCE_PROD,
  HCCL_REDUCE_MAX,
  HCCL_REDUCE_MIN,
  HCCL_REDUCE_RESERVED = 255
} HcclReduceOp;

typedef enum {
  HCCL_DATA_TYPE_INT8,
  HCCL_DATA_TYPE_INT16,
  HCCL_DATA_TYPE_INT32,
  HCCL_DATA_TYPE_FP16,
  HCCL_DATA_TYPE_FP32,
  HCCL_DATA_TYPE_INT64,
  HCCL_DATA_TYPE_UINT64,
  HCCL_DATA_TYPE_UINT8,
  HCCL_DATA_TYPE_UINT16,
  HCCL_DATA_TYPE_UINT32,
  HCCL_DATA_TYPE_FP64,
  HCCL_DATA_TYPE_BFP16,
  HCCL_DATA_TYPE_INT128,
  HCCL_DATA_TYPE_RESERVED = 255
} HcclDataType;

typedef void* HcclComm;

enum {
  HCCL_ROOT_INFO_BYTES = 4108,
  HCCL_COMM_CONFIG_INFO_BYTES = 24,
  COMM_NAME_MAX_LENGTH = 128,
  UDI_MAX_LENGTH = 128
};

typedef struct HcclRootInfoDef {
  char internal[HCCL_ROOT_INFO_BYTES];
} HcclRootInfo;

// Only the name and the timeout have an effect: results are always deterministic, and need no buffer.
typedef struct HcclCommConfigDef {
  char reserved[HCCL_COMM_CONFIG_INFO_BYTES];
  uint32_t hcclBufferSize;
  uint32_t hcclDeterministic;
  char hcclCommName[COMM_NAME_MAX_LENGTH];
  char hcclUdi[UDI_MAX_LENGTH];
  uint32_t hcclOpExpansionMode;
  uint32_t hcclRdmaTrafficClass;
  uint32_t hcclRdmaServiceLevel;
  uint32_t hcclWorldRankID;
  uint64_t hcclJobID;
  uint8_t aclGraphZeroCopyEnable;
  int32_t hcclExecTimeOut;  // In seconds; negative for HCCL_EXEC_TIMEOUT.
} HcclCommConfig;

typedef enum { HCCL_DETERMINISTIC, HCCL_CONFIG_RESERVED } HcclConfig;

typedef union HcclConfigValue {
  int32_t value;
} HcclConfigValue;

typedef enum { HCCL_SEND, HCCL_RECV, HCCL_SEND_RECV_RESERVED } HcclSendRecvType;

typedef struct HcclSendRecvItemDef {
  HcclSendRecvType sendRecvType;
  void* buf;
  uint64_t count;
  HcclDataType dataType;
  uint32_t remoteRank;
} HcclSendRecvItem;
