"""What the runtime does once for a process, or between processes."""

import json


def test_processes_share_memory_and_a_notify_by_key(project):
    project.write(
        {
            "main.asc": r"""
            #include <spawn.h>
            #include <sys/wait.h>
            #include <unistd.h>
            #include "harness.h"
            __global__ __vector__ void store(int* out) { *out = 7; }
            int main(int count, char** keys) {
              int* out = start();
              aclrtNotify done;
              if (count > 1) {
                void* theirs;
                aclrtNotifyImportByKey(&done, keys[2], 0);
                if (aclrtIpcMemImportByKey(&theirs, keys[1], 0)) return 1;
                store<<<1, 0, nullptr>>>((int*)theirs);
                aclrtRecordNotify(done, nullptr);
                return aclrtIpcMemClose(keys[1]) || aclrtSynchronizeDevice();
              }
              char memory[65], notify[65], *command[] = {keys[0], memory, notify, nullptr};
              const auto visit = [&] {
                int guest, status;
                posix_spawn(&guest, keys[0], nullptr, nullptr, command, environ);
                wait(&status);
                std::printf("%d ", WEXITSTATUS(status));
              };
              aclrtCreateNotify(&done, 0);
              aclrtNotifyGetExportKey(done, notify, 65, ACL_RT_NOTIFY_EXPORT_FLAG_DISABLE_PID_VALIDATION);
              aclrtIpcMemGetExportKey(out, 64, memory, 65, ACL_RT_IPC_MEM_EXPORT_FLAG_DEFAULT);
              visit();  // Uninvited.
              const auto for_anyone = ACL_RT_IPC_MEM_EXPORT_FLAG_DISABLE_PID_VALIDATION;
              aclrtIpcMemGetExportKey(out + 16, 64, memory, 65, for_anyone);
              visit();
              aclrtWaitAndResetNotify(done, nullptr, 60);
              std::printf("%d ", aclrtSynchronizeDevice());
              aclrtIpcMemClose(memory);
              visit();
              show(out, 2);
            }
        """
        }
    )
    assert project.run("belay", "run", "main.asc") == ["1", "0", "0", "1", "0", "7"]


def test_a_program_chooses_which_launches_are_traced(project):
    project.write(
        {
            "main.asc": """
            #include "acl/acl_prof.h"
            #include "harness.h"
            __global__ __vector__ void inside(int* out) { *out += 1; }
            __global__ __vector__ void outside(int* out) { *out += 1; }
            int main() {
              int* out = start();
              uint32_t device = 0;
              aclprofInit("results", 7);
              auto* config = aclprofCreateConfig(&device, 1, ACL_AICORE_NONE, nullptr, ACL_PROF_TASK_TIME);
              aclprofStart(config);
              inside<<<1, 0, nullptr>>>(out); show(out);
              aclprofStop(config);
              outside<<<1, 0, nullptr>>>(out); show(out);
              return aclprofDestroyConfig(config) || aclprofFinalize();
            }
        """
        }
    )
    assert project.run("belay", "run", "main.asc") == ["1", "2"]
    [trace] = project.folder.glob("results/trace_*.json")
    assert list(json.loads(trace.read_text())["otherData"]["kernels"]) == ["inside"]


def test_an_output_whose_end_was_never_written_is_noted_once(project):
    project.write(
        {
            "main.asc": """
            #include "harness.h"
            int main() {
              show(start());
              int* out;
              aclrtMalloc(&out, 256);
              aclrtMemset(out, 256, 0, 64);
              show(out); show(out);
              return 1;
            }
        """
        }
    )
    errors = project.fail("belay", "run", "main.asc")
    assert errors.count("note") == 1
    assert "of 256 bytes copied to the host, at least the last 192 were never written" in errors
