// The run-time compiler.

#include <algorithm>
#include <cstring>

#include "acl/acl_rt_compile.h"
#include "compiler/cache.h"
#include "compiler/kernel_library.h"
#include "compiler/options.h"
#include "entry.h"
#include "runtime/platform.h"
#include "support/files.h"

using namespace belay;

namespace {

namespace fs = std::filesystem;

struct Program {
  static constexpr const char* kNoun = "aclrtc program";

  void add_file(const fs::path& name, const char* text) {
    if (name.is_absolute() || !name.has_filename() || std::ranges::count(name, "..") != 0) {
      throw Error("'{}' must be a relative file name without '..'", name.string());
    }
    files.emplace_back(name, text);
  }

  // Equal programs get the same folder, so that the compile cache recognises them.
  fs::path write_files() const {
    std::vector<std::string> key = {"aclrtc"};
    for (const auto& [name, text] : files) append(key, {name, text});
    return cached_folder(key, [&](const fs::path& into) {
      for (const auto& [name, text] : files) {
        fs::create_directories((into / name).parent_path());
        write_file(into / name, text);
      }
      return std::vector<fs::path>();
    });
  }

  const std::string& compiled() const {
    if (!binary) throw Error("the program has not been compiled");
    return *binary;
  }

  std::vector<std::pair<fs::path, std::string>> files;  // The source first.
  std::vector<std::string> instances;
  std::optional<std::string> binary;
  std::string log;
};

template <class... Args>
[[noreturn]] void fail(aclError code, fmt::format_string<Args...> format, Args&&... args) {
  throw StatusError(Status{code}, format, std::forward<Args>(args)...);
}

// The same as status_of, with aclrtc's own codes for a bad handle and a bad parameter.
aclError rtc_status_of(const char* api, FunctionRef<void()> body) {
  const aclError status = status_of(api, body);
  return Status{status} == Status::BadParameter ? ACL_ERROR_RTC_INVALID_INPUT : status;
}

aclError with_program(const char* api, aclrtcProg handle, FunctionRef<void(Program&)> body) {
  std::shared_ptr<Program> program;
  if (status_of(api, [&] { program = Handles<Program>::get(handle); }) != ACL_SUCCESS)
    return ACL_ERROR_RTC_INVALID_PROG;
  return rtc_status_of(api, [&] { body(*program); });
}

}  // namespace

aclError aclrtcCreateProg(aclrtcProg* prog, const char* src, const char* name, int numHeaders,
                          const char** headers, const char** includeNames) {
  return rtc_status_of(__func__, [&] {
    non_null(prog, "prog");
    if (numHeaders < 0) throw Error("numHeaders is {}", numHeaders);
    const auto program = std::make_shared<Program>();
    const fs::path label = fs::path(name != nullptr ? name : "").filename();
    program->add_file(label.empty() ? "default_program" : label, non_null(src, "src"));
    for (int index = 0; index < numHeaders; ++index) {
      program->add_file(non_null(non_null(includeNames, "includeNames")[index], "a header's name"),
                        non_null(non_null(headers, "headers")[index], "a header"));
    }
    *prog = Handles<Program>::add(program);
  });
}

aclError aclrtcDestroyProg(aclrtcProg* prog) {
  return with_program(__func__, prog != nullptr ? *prog : nullptr,
                      [&](Program&) { Handles<Program>::remove(std::exchange(*prog, nullptr)); });
}

aclError aclrtcAddNameExpr(aclrtcProg prog, const char* nameExpression) {
  return with_program(__func__, prog, [&](Program& program) {
    if (program.binary) fail(ACL_ERROR_RTC_NO_NAME_EXPR_AFTER_COMPILATION, "the program is already compiled");
    program.instances.emplace_back(non_null(nameExpression, "nameExpression"));
  });
}

aclError aclrtcCompileProg(aclrtcProg prog, int numOptions, const char** options) {
  return with_program(__func__, prog, [&](Program& program) {
    const fs::path folder = program.write_files();
    Command arguments = {"-I", folder};
    for (int index = 0; index < numOptions; ++index) {
      arguments.emplace_back(non_null(non_null(options, "options")[index], "an option"));
    }
    program.log.clear();
    aclError failure = ACL_ERROR_RTC_INVALID_OPTION;
    try {
      if (!parse_invocation(arguments).compile.arch) arguments.push_back(arch_option(current_chip().arch));
      failure = ACL_ERROR_RTC_COMPILATION;
      program.binary =
          read_file(compile_binary(folder / program.files[0].first, program.instances, arguments));
    } catch (const Error& error) {
      program.log = error.what();
      fail(failure, "{}", program.log);
    }
  });
}

// A kernel is exported under the very text that named it.
aclError aclrtcGetLoweredName(aclrtcProg prog, const char* nameExpression, const char** loweredName) {
  return with_program(__func__, prog, [&](Program& program) {
    if (!program.binary)
      fail(ACL_ERROR_RTC_NO_LOWERED_NAMES_BEFORE_COMPILATION, "the program has not been compiled");
    const auto found = std::ranges::find(program.instances, non_null(nameExpression, "nameExpression"));
    if (found == program.instances.end()) {
      fail(ACL_ERROR_RTC_NAME_EXPR_NOT_VALID, "'{}' was not given to aclrtcAddNameExpr", nameExpression);
    }
    *non_null(loweredName, "loweredName") = found->c_str();
  });
}

aclError aclrtcGetBinDataSize(aclrtcProg prog, size_t* binDataSizeRet) {
  return with_program(__func__, prog, [&](Program& program) {
    *non_null(binDataSizeRet, "binDataSizeRet") = program.compiled().size();
  });
}

aclError aclrtcGetBinData(aclrtcProg prog, char* binData) {
  return with_program(__func__, prog, [&](Program& program) {
    std::ranges::copy(program.compiled(), non_null(binData, "binData"));
  });
}

aclError aclrtcGetCompileLogSize(aclrtcProg prog, size_t* logSizeRet) {
  return with_program(__func__, prog, [&](Program& program) {
    *non_null(logSizeRet, "logSizeRet") = program.log.size() + 1;
  });
}

aclError aclrtcGetCompileLog(aclrtcProg prog, char* log) {
  return with_program(__func__, prog,
                      [&](Program& program) { std::strcpy(non_null(log, "log"), program.log.c_str()); });
}
