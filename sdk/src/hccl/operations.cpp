#include "collective/collective.h"
#include "entry.h"
#include "runtime/context.h"
#include "runtime/memory.h"

using namespace belay;

namespace {

ElementType element_type(HcclDataType type) {
  using E = ElementType;
  // The 128-bit integer is only ever copied, so any type of its size serves.
  constexpr E kTypes[] = {E::I8, E::I16, E::I32, E::F16, E::F32,  E::I64, E::U64,
                          E::U8, E::U16, E::U32, E::F64, E::BF16, E::C128};
  if (static_cast<size_t>(type) >= std::size(kTypes))
    throw Error("{} is not a data type", static_cast<int>(type));
  return kTypes[type];
}

void check_buffer(const char* name, const void* buffer, uint64_t count, ElementType type) {
  constexpr uint64_t kMaxCount = uint64_t{1} << 48;
  if (count > kMaxCount) throw Error("{} cannot hold {} elements", name, count);
  if (count > 0) check_range(name, buffer, bytes_of(type, count));
}

std::shared_ptr<Group> active_group(HcclComm comm) {
  const auto communicator = Handles<Communicator>::get(comm);
  if (communicator->suspended) throw Error("the communicator is suspended");
  return communicator->group;
}

// Checks an operation's arguments as it is issued, and then queues it.
class Issue {
 public:
  Issue(HcclComm comm, HcclDataType type, aclrtStream stream)
      : group_(active_group(comm)), stream_(find_stream(stream)), type_(element_type(type)) {}

  int rank() const { return group_->rank(); }
  int size() const { return group_->size(); }
  int root(uint32_t root) const { return group_->checked_rank("root", root); }

  Reduction reduction(HcclReduceOp op) const {
    check_reduction(type_, static_cast<Reduction>(op));
    return static_cast<Reduction>(op);
  }

  Parts parts(const void* counts, const void* displacements) const {
    Parts all;
    for (int rank = 0; rank < size(); ++rank) {
      all.push_back(
          {static_cast<const uint64_t*>(non_null(displacements, "the array of displacements"))[rank],
           static_cast<const uint64_t*>(non_null(counts, "the array of counts"))[rank]});
    }
    return all;
  }

  void check_buffers(const void* input, uint64_t input_count, const void* output,
                     uint64_t output_count) const {
    check_buffer("sendBuf", input, input_count, type_);
    check_buffer("recvBuf", output, output_count, type_);
  }

  template <class Work>
  void queue(Work work) const {
    stream_->submit([collective = Collective(group_, group_->next_tag(), type_), work] { work(collective); });
  }

  void all_gather(const void* input, uint64_t count, void* output, const Parts& parts) const {
    check_own_count("sendCount", count, parts);
    check_buffers(input, count, output, extent_of(parts));
    queue([=](const Collective& collective) { collective.all_gather(input, output, parts); });
  }

  void reduce_scatter(const void* input, const Parts& parts, void* output, uint64_t count,
                      HcclReduceOp op) const {
    check_own_count("recvCount", count, parts);
    check_buffers(input, extent_of(parts), output, count);
    queue([=, how = reduction(op)](const Collective& collective) {
      collective.reduce_scatter(input, parts, output, how);
    });
  }

  void all_to_all(const void* input, const Parts& sent, const void* output, const Parts& received,
                  HcclDataType received_type) const {
    if (element_type(received_type) != type_) throw Error("sendType and recvType differ");
    check_buffers(input, extent_of(sent), output, extent_of(received));
    queue([=](const Collective& collective) {
      collective.all_to_all(input, sent, const_cast<void*>(output), received);
    });
  }

 private:
  void check_own_count(const char* name, uint64_t count, const Parts& parts) const {
    if (count != parts[rank()].count)
      throw Error("{} is {}, but the counts give this rank {}", name, count, parts[rank()].count);
  }

  std::shared_ptr<Group> group_;
  std::shared_ptr<Stream> stream_;
  ElementType type_;
};

void queue_transfers(std::span<const HcclSendRecvItem> items, HcclComm comm, aclrtStream handle) {
  const auto group = active_group(comm);
  const auto stream = find_stream(handle);
  std::vector<Transfer> transfers;
  for (const HcclSendRecvItem& item : items) {
    if (item.sendRecvType != HCCL_SEND && item.sendRecvType != HCCL_RECV)
      throw Error("an item is neither a send nor a receive");
    transfers.push_back({item.sendRecvType == HCCL_SEND,
                         group->checked_rank("the other rank", item.remoteRank), 0, item.buf, item.count,
                         element_type(item.dataType)});
    check_buffer("the buffer", item.buf, item.count, transfers.back().type);
  }
  // Only now: a refused call must not use up tags.
  for (Transfer& item : transfers) {
    item.tag = item.is_send ? group->next_transfer_tag(group->rank(), item.peer)
                            : group->next_transfer_tag(item.peer, group->rank());
  }
  stream->submit([=] { transfer(*group, transfers); });
}

}  // namespace

HcclResult HcclBarrier(HcclComm comm, aclrtStream stream) {
  return result_of(
      __func__, [&] { Issue(comm, HCCL_DATA_TYPE_UINT8, stream).queue(std::mem_fn(&Collective::barrier)); });
}

HcclResult HcclBroadcast(void* buf, uint64_t count, HcclDataType dataType, uint32_t root, HcclComm comm,
                         aclrtStream stream) {
  return result_of(__func__, [&] {
    const Issue issue(comm, dataType, stream);
    check_buffer("buf", buf, count, element_type(dataType));
    issue.queue([=, from = issue.root(root)](const Collective& collective) {
      collective.broadcast(buf, buf, count, from);
    });
  });
}

HcclResult HcclScatter(void* sendBuf, void* recvBuf, uint64_t recvCount, HcclDataType dataType, uint32_t root,
                       HcclComm comm, aclrtStream stream) {
  return result_of(__func__, [&] {
    const Issue issue(comm, dataType, stream);
    const int from = issue.root(root);
    issue.check_buffers(sendBuf, from == issue.rank() ? recvCount * issue.size() : 0, recvBuf, recvCount);
    issue.queue([=](const Collective& collective) { collective.scatter(sendBuf, recvBuf, recvCount, from); });
  });
}

HcclResult HcclReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType, HcclReduceOp op,
                      uint32_t root, HcclComm comm, aclrtStream stream) {
  return result_of(__func__, [&] {
    const Issue issue(comm, dataType, stream);
    const int to = issue.root(root);
    issue.check_buffers(sendBuf, count, recvBuf, to == issue.rank() ? count : 0);
    issue.queue([=, how = issue.reduction(op)](const Collective& collective) {
      collective.reduce(sendBuf, recvBuf, count, how, to);
    });
  });
}

HcclResult HcclAllReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType, HcclReduceOp op,
                         HcclComm comm, aclrtStream stream) {
  return result_of(__func__, [&] {
    const Issue issue(comm, dataType, stream);
    issue.check_buffers(sendBuf, count, recvBuf, count);
    issue.queue([=, how = issue.reduction(op)](const Collective& collective) {
      collective.all_reduce(sendBuf, recvBuf, count, how);
    });
  });
}

HcclResult HcclReduceScatter(void* sendBuf, void* recvBuf, uint64_t recvCount, HcclDataType dataType,
                             HcclReduceOp op, HcclComm comm, aclrtStream stream) {
  return result_of(__func__, [&] {
    const Issue issue(comm, dataType, stream);
    issue.reduce_scatter(sendBuf, even_parts(issue.size(), recvCount), recvBuf, recvCount, op);
  });
}

HcclResult HcclReduceScatterV(void* sendBuf, const void* sendCounts, const void* sendDispls, void* recvBuf,
                              uint64_t recvCount, HcclDataType dataType, HcclReduceOp op, HcclComm comm,
                              aclrtStream stream) {
  return result_of(__func__, [&] {
    const Issue issue(comm, dataType, stream);
    issue.reduce_scatter(sendBuf, issue.parts(sendCounts, sendDispls), recvBuf, recvCount, op);
  });
}

HcclResult HcclAllGather(void* sendBuf, void* recvBuf, uint64_t sendCount, HcclDataType dataType,
                         HcclComm comm, aclrtStream stream) {
  return result_of(__func__, [&] {
    const Issue issue(comm, dataType, stream);
    issue.all_gather(sendBuf, sendCount, recvBuf, even_parts(issue.size(), sendCount));
  });
}

HcclResult HcclAllGatherV(void* sendBuf, uint64_t sendCount, void* recvBuf, const void* recvCounts,
                          const void* recvDispls, HcclDataType dataType, HcclComm comm, aclrtStream stream) {
  return result_of(__func__, [&] {
    const Issue issue(comm, dataType, stream);
    issue.all_gather(sendBuf, sendCount, recvBuf, issue.parts(recvCounts, recvDispls));
  });
}

HcclResult HcclAlltoAll(const void* sendBuf, uint64_t sendCount, HcclDataType sendType, const void* recvBuf,
                        uint64_t recvCount, HcclDataType recvType, HcclComm comm, aclrtStream stream) {
  return result_of(__func__, [&] {
    const Issue issue(comm, sendType, stream);
    issue.all_to_all(sendBuf, even_parts(issue.size(), sendCount), recvBuf,
                     even_parts(issue.size(), recvCount), recvType);
  });
}

HcclResult HcclAlltoAllV(const void* sendBuf, const void* sendCounts, const void* sdispls,
                         HcclDataType sendType, const void* recvBuf, const void* recvCounts,
                         const void* rdispls, HcclDataType recvType, HcclComm comm, aclrtStream stream) {
  return result_of(__func__, [&] {
    const Issue issue(comm, sendType, stream);
    issue.all_to_all(sendBuf, issue.parts(sendCounts, sdispls), recvBuf, issue.parts(recvCounts, rdispls),
                     recvType);
  });
}

HcclResult HcclAlltoAllVC(const void* sendBuf, const void* sendCountMatrix, HcclDataType sendType,
                          const void* recvBuf, HcclDataType recvType, HcclComm comm, aclrtStream stream) {
  return result_of(__func__, [&] {
    const Issue issue(comm, sendType, stream);
    const auto* matrix = static_cast<const uint64_t*>(non_null(sendCountMatrix, "sendCountMatrix"));
    issue.all_to_all(sendBuf, packed_parts(issue.size(), matrix + issue.rank() * issue.size()), recvBuf,
                     packed_parts(issue.size(), matrix + issue.rank(), issue.size()), recvType);
  });
}

HcclResult HcclSend(void* sendBuf, uint64_t count, HcclDataType dataType, uint32_t destRank, HcclComm comm,
                    aclrtStream stream) {
  const HcclSendRecvItem item{HCCL_SEND, sendBuf, count, dataType, destRank};
  return result_of(__func__, [&] { queue_transfers({&item, 1}, comm, stream); });
}

HcclResult HcclRecv(void* recvBuf, uint64_t count, HcclDataType dataType, uint32_t srcRank, HcclComm comm,
                    aclrtStream stream) {
  const HcclSendRecvItem item{HCCL_RECV, recvBuf, count, dataType, srcRank};
  return result_of(__func__, [&] { queue_transfers({&item, 1}, comm, stream); });
}

HcclResult HcclBatchSendRecv(HcclSendRecvItem* sendRecvInfo, uint32_t itemNum, HcclComm comm,
                             aclrtStream stream) {
  return result_of(__func__,
                   [&] { queue_transfers({non_null(sendRecvInfo, "sendRecvInfo"), itemNum}, comm, stream); });
}
